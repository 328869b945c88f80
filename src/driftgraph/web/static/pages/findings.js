// The first page of a study: what changed.

import { isApp, pageAddress } from "../core/address.js";
import { el, fill } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { downloadLink, saveTable } from "../parts/downloads.js";
import { count, counted, rounded, span } from "../parts/format.js";
import { histogram } from "../parts/histogram.js";
import { cards, chips, lacking, note, section, warnings, wordLink } from "../parts/layout.js";
import { foot } from "../parts/table.js";
import { jobButton } from "../workbench/jobs.js";
import { ranking } from "./ranking.js";

export const title = "Findings";
const TURNOVER_SHOWN = 18;

function opening(info) {
  const changed = info.verdicts?.changed ?? 0;
  const material = info.corrected
    ? `${counted(info.documents, "text")} and ${rounded(info.tokens)} words`
    : "Imported vectors";
  const found = `Of ${count(info.words)} words frequent enough to follow, ${changed ? count(changed) : "none"} clearly changed.`;
  return el(
    "div",
    { class: "opening" },
    el(
      "div",
      {},
      el("p", { class: "eyebrow" }, span(info.periods)),
      el("h1", {}, info.name),
      el(
        "p",
        { class: "lead" },
        `${material} in ${counted(info.periods.length, "period")}. `,
        info.analyzed && (info.corrected ? found : info.findings[0]),
      ),
      el(
        "p",
        { class: "actions" },
        info.analyzed && downloadLink("Save the report", "report", {}, { class: "button" }),
        el("a", { class: "button", href: pageAddress("about") }, "Methods and data"),
      ),
    ),
    info.corrected &&
      el(
        "figure",
        {},
        histogram(info.periods),
        el("figcaption", {}, "Words in each period. Results are less sure where there are few."),
      ),
  );
}

async function turnover() {
  const { items } = await api("turnover", { limit: 1000 });
  const kinds = [
    ["vanished", "Vanished", "old"],
    ["new", "New", "new"],
  ];
  return [
    cards(
      kinds.map(([kind, name, side]) => {
        const words = items.filter((row) => row.kind === kind).slice(0, TURNOVER_SHOWN);
        return el(
          "section",
          { class: `card side-${side}` },
          el("h3", {}, name),
          words.length ? chips(words.map(({ word }) => wordLink(word))) : note("None."),
        );
      }),
    ),
    foot(saveTable("turnover")),
  ];
}

function cautions(texts) {
  if (texts.length < 2) return warnings(texts);
  return el(
    "details",
    { class: "cautions" },
    el("summary", {}, `${counted(texts.length, "thing")} to know before believing these results`),
    warnings(texts),
  );
}

export default function findings() {
  const { info } = study;
  if (info.periods.length === 1) {
    return [
      opening(info),
      lacking(
        "These texts are of one time, so nothing can have changed. ",
        el("a", { href: pageAddress("groups") }, "Compare their groups"),
      ),
    ];
  }
  if (!info.analyzed) {
    return [
      opening(info),
      lacking(
        "The study is not analyzed yet. ",
        isApp ? jobButton("Analyze it", "analyze") : "Run: driftgraph analyze",
      ),
    ];
  }
  return [
    opening(info),
    cautions(info.warnings),
    el("section", {}, ranking()),
    info.has_texts &&
      section(
        "Words that came and went",
        "They have no old use or no new one, so they are not ranked.",
        fill(el("div"), turnover),
      ),
  ];
}
