// The sentences behind a number, beside any page. They have an address of their own, so Back closes them.

import { addressWith, choices, choose, go, pageAddress } from "../core/address.js";
import { el, fill, put } from "../core/dom.js";
import { api, ownText, study } from "../core/study.js";
import { saveTable } from "./downloads.js";
import { lacking, note, wordLink } from "./layout.js";
import { passage, quotes } from "./quotes.js";
import { foot, pager } from "./table.js";

export const PANEL = "s.";
const LIMIT = 15;
const dialog = document.querySelector("#panel");
const prefixed = (choice) => Object.fromEntries(Object.entries(choice).map(([name, value]) => [PANEL + name, value]));
export const withoutPanel = () => prefixed(Object.fromEntries(Object.keys(choices(PANEL)).map((name) => [name, null])));
const addressOf = (choice) => addressWith({ ...withoutPanel(), ...prefixed(choice) });

// The attributes of a link to the sentences that `choice` picks, as /api/concordance takes it.
export function opening(choice) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(addressOf(choice), { state: { panel: true } });
  }
  return { href: addressOf(choice), onclick };
}

export const sentencesLink = (text, choice) =>
  el(study.info.has_texts ? "a" : "span", { ...(study.info.has_texts && opening(choice)), ...ownText() }, text);

function close() {
  if (history.state?.panel) history.back();
  else choose(withoutPanel(), { replace: true });
}

export function described({ word, near, sense, period, since, until, starting, before, where }) {
  const parts = [
    `“${word}”`,
    near && `with “${near}”`,
    sense && `as “${sense}”`,
    period && `in ${period}`,
    since && `from ${since}`,
    until && `until ${until}`,
    starting && `from ${starting}`,
    before && `before ${before}`,
    where && `where ${[where].flat().join(" and ").replaceAll("=", " is ")}`,
  ];
  return parts.filter(Boolean).join(" ");
}

async function sentences(values, offset) {
  const found = await api("concordance", { ...values, offset, limit: LIMIT });
  if (!found.total) return lacking(values.near ? "No sentence holds both words." : "There is no such sentence.");
  const turn = (to) => choose(prefixed({ offset: to || null }), { replace: true });
  return [quotes(found.items), foot(pager(found, turn), saveTable("concordance", values))];
}

// A neighbor is used like the word, and need never stand beside it. So its own sentences are shown too.
async function ofNeighbor({ word, period, since, until, starting, before }, neighbor) {
  const found = await api("concordance", { word: neighbor, period, since, until, starting, before, limit: 5 });
  return [
    el("h3", {}, "Uses of ", wordLink(neighbor)),
    note(`It is used like “${word}”, and need not stand beside it.`),
    quotes(found.items),
  ];
}

const title = el("h2", { id: "panel-title" });
const body = el("div", { class: "panel-body", tabindex: 0, autofocus: true });
const wider = el("a", {}, "Open in the concordance");
let shown;

export function followPanel() {
  const { neighbor, offset, place, ...values } = choices(PANEL);
  const wanted = study.info && values.word ? JSON.stringify([study.version, choices(PANEL)]) : null;
  if (wanted === shown) return;
  shown = wanted;
  if (!wanted) return dialog.close();
  values.near ??= neighbor;
  title.textContent = described(values);
  wider.href = pageAddress("concordance", values);
  if (!dialog.open) {
    put(
      dialog,
      el("div", { class: "panel-head" }, el("div", {}, title, wider), el("button", { onclick: close }, "Close")),
      put(body),
    );
    dialog.showModal();
  }
  body.scrollTop = 0;
  fill(body, () =>
    place
      ? passage(place, values.word)
      : Promise.all([sentences(values, offset), neighbor && ofNeighbor(values, neighbor)]),
  );
}

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});
dialog.addEventListener("click", (event) => event.target === dialog && close());
