// A word's senses. Those that were tagged from labels are kept apart from those that were induced.

import { isApp, pageAddress } from "../core/address.js";
import { el } from "../core/dom.js";
import { saveTable } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { cards, lacking, note, section } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { quotes } from "../parts/quotes.js";
import { foot } from "../parts/table.js";
import { jobButton } from "../workbench/jobs.js";

const ORIGINS = { tagged: "Tagged from labels", induced: "Induced from contexts alone" };

function ofKind({ word, about_senses: about }, kind, own, isCharted) {
  const ordered = own.toSorted((one, other) => (one.name < other.name ? -1 : 1)); // as the chart colors them
  return el(
    "section",
    { class: "card" },
    el("h3", {}, ORIGINS[kind]),
    note(about[kind], kind === "induced" && " Nobody has checked them: read their sentences before you cite them."),
    ordered.map((sense, at) =>
      el(
        "div",
        { class: "sense" },
        el(
          "h4",
          {},
          isCharted && el("i", { class: `swatch color-${at % 6}` }),
          sentencesLink(sense.name, { word, sense: sense.name }),
        ),
        note(sense.summary.slice(sense.name.length + 1)),
        quotes(sense.examples.slice(0, 2)),
      ),
    ),
  );
}

export function senses(told) {
  const { word, senses: all, verdict } = told;
  const kinds = Object.keys(ORIGINS)
    .map((kind) => [kind, all.filter((sense) => sense.kind === kind)])
    .filter(([, own]) => own.length);
  const actions =
    isApp &&
    el(
      "p",
      { class: "actions" },
      !all.some(({ kind }) => kind === "induced") && verdict && jobButton("Find its senses", "senses/induce", { word }),
      el("a", { class: "button primary", href: pageAddress(`label/${encodeURIComponent(word)}`) }, "Label its senses"),
    );
  if (!all.length)
    return (
      isApp &&
      section(
        "Senses",
        null,
        lacking("Its senses have not been looked for. Let driftgraph find them, or name them yourself."),
        actions,
      )
    );
  const isCharted = kinds[0][1].length > 1;
  const [first, ...others] = kinds.map(([kind, own], at) => ofKind(told, kind, own, isCharted && at === 0));
  return section(
    "Senses",
    null,
    cards(isCharted ? [el("div", { class: "stack" }, figure("senses", { word }), others), first] : [first, others]),
    foot(actions, saveTable("senses", { word })),
  );
}
