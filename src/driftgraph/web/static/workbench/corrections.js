// Overruling a word's kind and excluding a phrase. The study keeps both, and its methods paragraph reports them.

import { isApp } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { labelled } from "../parts/controls.js";
import { saveRows } from "../parts/downloads.js";
import { KINDS } from "../parts/finding.js";
import { lacking, note, section } from "../parts/layout.js";
import { foot, table } from "../parts/table.js";
import { jobButton, watch } from "./jobs.js";

const isOverruled = (word) =>
  study.info.corrections.some(({ text, correction }) => text === word && correction !== "excluded");

function correctionDialog({ word, kind, because }) {
  const failure = el("div", { role: "alert" });
  async function send(path, json) {
    try {
      const job = await api(path, {}, { json });
      dialog.close();
      watch(job);
    } catch (error) {
      failure.replaceChildren(el("p", { class: "error" }, error.message));
    }
  }
  function exclude(event) {
    event.preventDefault();
    send("exclusions", { query: phrase.value.trim() });
  }
  // The reason for the kind `phrase` starts with that phrase.
  const phrase = el("input", {
    required: true,
    placeholder: `… ${word} …`,
    value: kind === "phrase" && because?.match(/^“?([^:”]+)”?:/)?.[1],
  });
  const dialog = el(
    "dialog",
    { class: "correction", "aria-label": `Correct “${word}”`, onclose: () => dialog.remove() },
    el(
      "div",
      {},
      el("h2", {}, `Correct “${word}”`),
      because && note(because),
      el("h3", {}, "Its kind of change"),
      el(
        "div",
        { class: "tabs" },
        Object.entries(KINDS).map(([each, { meaning }]) =>
          el(
            "button",
            {
              title: meaning,
              "aria-pressed": String(each === kind),
              onclick: () => send("kinds", { word, kind: each }),
            },
            each,
          ),
        ),
      ),
      isOverruled(word) &&
        el("button", { class: "link", onclick: () => send("kinds", { word, kind: null }) }, "Take my choice back"),
      el("h3", {}, "Leave out a phrase"),
      el("form", { onsubmit: exclude }, labelled("Phrase or pattern", phrase), el("button", {}, "Exclude")),
      note("Uses inside it are set aside, and the study is measured again."),
      failure,
      foot(note("Both can be undone under “The study”."), el("button", { onclick: () => dialog.close() }, "Close")),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export const correctButton = (row, text) =>
  el(
    "button",
    {
      class: !text && "quiet pencil",
      "aria-label": !text && `Correct ${row.word}`,
      title: "Overrule its kind, or exclude a phrase",
      onclick: () => correctionDialog(row),
    },
    text ?? "✎",
  );

export function corrections() {
  const rows = study.info.corrections;
  const undo = ({ text, correction }) =>
    correction === "excluded"
      ? jobButton("Undo", "exclusions", { query: text, undo: true })
      : jobButton("Undo", "kinds", { word: text, kind: null });
  const columns = [
    { title: "word or phrase", cell: (row) => row.text },
    { title: "correction", cell: (row) => row.correction },
    isApp && { title: el("span", { class: "unseen" }, "undo"), class: "number", cell: undo },
  ];
  return (
    (isApp || rows.length > 0) &&
    section(
      "Corrections",
      "Made by the researcher.",
      rows.length
        ? [table("Corrections", columns, rows), foot(saveRows(["corrections"], rows))]
        : lacking("None yet. The ✎ beside a finding overrules its kind, or excludes a phrase."),
    )
  );
}
