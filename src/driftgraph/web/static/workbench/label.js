// Labelling a word's senses by keyboard. A use leaves the screen only once its label is on disk.

import { wordAddress } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { api, ownText } from "../core/study.js";
import { labelled } from "../parts/controls.js";
import { lacking, note } from "../parts/layout.js";
import { citation, passageButton, sentence } from "../parts/quotes.js";
import { progress, recent } from "./label-progress.js";

export const title = "Label senses";
const NUMBERED = 9;
const key = (name) => el("kbd", {}, name);

class Session {
  skipped = new Set();
  isSaving = false;
  undone = null; // a use whose label was taken back is shown again

  constructor(word, changed) {
    Object.assign(this, { word, changed });
  }

  get use() {
    return this.undone ?? this.state.next.find(({ place }) => !this.skipped.has(place));
  }

  // A key that is pressed while another is answered would label a use that nobody has read.
  async send(json, undone = null) {
    if (this.isSaving) return;
    this.isSaving = true;
    try {
      this.state = await api(
        "labels",
        { word: this.word, top: this.skipped.size + 1 },
        json && { json: { ...json, corpus: this.state.corpus } },
      );
      Object.assign(this, { undone, failure: null, hasSaved: this.hasSaved || Boolean(json) });
    } catch (error) {
      if (!this.state) throw error;
      this.failure = error;
    } finally {
      this.isSaving = false;
    }
    this.changed();
  }

  label(sense, use = this.use) {
    return use && this.send({ place: use.place, sense });
  }

  skip() {
    if (this.isSaving || !this.use) return;
    this.skipped.add(this.use.place);
    this.send();
  }

  undo() {
    const [last] = this.state.labelled;
    if (!last) return;
    this.skipped.delete(last.place);
    this.send({ place: last.place, sense: null }, last);
  }
}

function useCard(use) {
  if (!use) return lacking("Every use that was drawn has a label, or was skipped.");
  const wider = el("div");
  return [
    el("p", { class: "eyebrow" }, use.date),
    el("blockquote", ownText(), sentence(use)),
    el(
      "p",
      {},
      el("cite", {}, citation(use)),
      " ",
      passageButton(use, [key("P"), el("small", {}, " Passage")], (shown) => wider.appendChild(shown)),
    ),
    wider,
  ];
}

// The tagger's guess is not shown, since it would sway the label that is to test it.
const senseButtons = (session) =>
  session.state.senses.map(({ name, labels }, at) =>
    el(
      "button",
      { "data-key": `sense-${name}`, disabled: !session.use, onclick: () => session.label(name) },
      at < NUMBERED && key(at + 1),
      el("i", { class: `swatch color-${at % 6}` }),
      name,
      el("small", {}, labels),
    ),
  );

export default async function labelPage(word) {
  const [use, senses, status, side, history] = [
    el("div", { class: "use" }),
    el("div", { class: "choices" }),
    el("div"),
    el("div"),
    el("div"),
  ];
  const name = el("input", { required: true, maxlength: 80, autocomplete: "off", placeholder: "a few words" });
  const session = new Session(word, () => {
    put(use, useCard(session.use));
    put(senses, session.state.senses.length ? senseButtons(session) : note("Begin by naming the sense of this use."));
    put(
      status,
      session.failure
        ? el("p", { class: "error" }, "Not saved. ", session.failure.message)
        : session.hasSaved && el("p", { class: "note" }, "✓ Saved"),
    );
    put(side, progress(word, session.state));
    put(
      history,
      recent(session.state, (row, sense) => session.label(sense, row)),
    );
  });
  await session.send();
  use.ariaLive = status.ariaLive = "polite";

  async function addSense(event) {
    event.preventDefault();
    if (session.isSaving || !name.value.trim()) return;
    await session.label(name.value.trim());
    if (session.failure) return;
    name.value = "";
    page.focus({ preventScroll: true });
  }
  const keys = {
    n: () => name.focus(),
    s: () => session.skip(),
    u: () => session.undo(),
    p: () => use.querySelector("button")?.click(),
  };
  function onkeydown(event) {
    if (!page.isConnected) return document.removeEventListener("keydown", onkeydown);
    if (event.key === "Escape") return page.focus({ preventScroll: true });
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // On a French keyboard the digits need Shift, so the key's place counts too.
    const sense = session.state.senses[Number(event.code.match(/^Digit(\d)$/)?.[1] ?? event.key) - 1];
    const action = sense ? () => session.label(sense.name) : keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
  document.addEventListener("keydown", onkeydown);

  const page = el(
    "div",
    { class: "labelling", tabindex: -1 },
    el(
      "section",
      { class: "card", "aria-label": "The use to label" },
      use,
      senses,
      el(
        "form",
        { class: "new-sense", onsubmit: addSense },
        labelled([key("N"), " A new sense"], name),
        el("button", {}, "Add and label"),
      ),
      el(
        "div",
        { class: "foot" },
        el(
          "span",
          { class: "pager" },
          el("button", { onclick: keys.s }, key("S"), " Skip"),
          el("button", { onclick: keys.u }, key("U"), " Undo"),
        ),
        status,
      ),
    ),
    side,
    history,
  );
  return [
    el(
      "div",
      { class: "heading" },
      el("h1", {}, "The senses of ", el("a", { href: wordAddress(word), ...ownText() }, word)),
      el(
        "p",
        { class: "lead" },
        "Name the sense of each use. Those that driftgraph is least sure of come first, so a few dozen labels go a long way.",
      ),
    ),
    page,
  ];
}
