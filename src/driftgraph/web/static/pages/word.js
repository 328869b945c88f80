// One word's story, from the finding down to the model behind it.

import { isApp, pageAddress } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, ownText, study } from "../core/study.js";
import { downloadLink } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { hasMoved, kindBadge, shift, verdictBadge } from "../parts/finding.js";
import { capitalized, chance, count, fixed, span, year } from "../parts/format.js";
import { cards, chips, facts, glossary, note, notes, section } from "../parts/layout.js";
import { complain, notify } from "../parts/notices.js";
import { sentencesLink } from "../parts/panel.js";
import { quotes } from "../parts/quotes.js";
import { foot } from "../parts/table.js";
import { correctButton } from "../workbench/corrections.js";
import { unknownWord } from "./word-unknown.js";
import { mapOfUses } from "./word-map.js";
import { model, neighbors } from "./word-model.js";
import { senses } from "./word-senses.js";

export const title = "Word";

// The texts before the word's change, and those from it on, as choices of sentences.
const sides = ({ split_date: date }) => ({ before: { before: year(date) }, after: { starting: year(date) } });

function citeButton({ summary, old_use: before, new_use: after }) {
  const { info, version } = study;
  const uses = before && after ? ` Old use: ${before}. New use: ${after}.` : "";
  const text = `${summary}${uses} (Study “${info.name}”, ${span(info.periods)}, version ${version.replace("graph-", "")}, made with driftgraph.)`;
  async function onclick() {
    await navigator.clipboard?.writeText(text).catch(complain);
    notify([navigator.clipboard && el("strong", {}, "Copied. "), text], { lasting: true });
  }
  return el("button", { onclick }, "Cite");
}

function entry(told) {
  const { word } = told;
  const { corrected, has_texts: hasTexts, analyzed, glossary: about } = study.info;
  const link = (text, path) => el("a", { class: "button", href: pageAddress(path, { word }) }, text);
  return el(
    "div",
    { class: "entry" },
    el(
      "p",
      { class: "badges" },
      kindBadge(told.kind),
      verdictBadge(told.verdict, told.verdict_text),
      told.likely_name && el("small", {}, "likely a name"),
    ),
    el("h1", ownText(), word),
    hasMoved(told) && el("p", { class: "headline" }, shift(told)),
    el("p", { class: "lead" }, told.summary),
    told.because && el("p", { class: "because" }, `${capitalized(told.because)}.`),
    notes(told),
    facts([
      ["uses", count(told.count), about.uses],
      ["score", fixed(told.score, corrected ? 1 : 2), about.score],
      ["q", chance(told.q), about.q],
      ["degree", fixed(told.degree), about.degree],
    ]),
    el(
      "p",
      { class: "actions" },
      hasTexts && [link("Concordance", "concordance"), link("Collocates", "collocates")],
      told.is_stored && link("Compare", "compare"),
      citeButton(told),
      analyzed && downloadLink("Report", "report", { words: word }, { class: "button" }),
      isApp && hasTexts && told.is_stored && told.verdict && correctButton(told, "Correct"),
    ),
  );
}

function evidence(told) {
  const { word, drivers, examples } = told;
  const start = year(told.split_date);
  return cards(
    [
      ["before", "old"],
      ["after", "new"],
    ].map(([side, color]) => {
      const [near, when] = [drivers[side].map((driver) => driver.word), sides(told)[side]];
      return el(
        "section",
        { class: `card side-${color}` },
        el("h3", {}, `${side === "before" ? "Before" : "From"} ${start}`),
        near.length > 0 &&
          el(
            "div",
            { class: "near" },
            note("More often near"),
            chips(near.map((other) => sentencesLink(other, { word, near: other, ...when }))),
          ),
        examples[side].length
          ? [
              quotes(examples[side], near),
              foot(sentencesLink(`All sentences ${side === "before" ? "before" : "from"} ${start}`, { word, ...when })),
            ]
          : note("The word is not used then."),
      );
    }),
  );
}

const firstUse = ({ first_use: use }) =>
  use &&
  el(
    "section",
    { class: "card first-use" },
    el("h3", {}, "The earliest use that is surely of the new kind"),
    quotes([use]),
  );

export default async function wordPage(spelling) {
  let told;
  try {
    told = await api(`words/${encodeURIComponent(spelling)}`, { examples: 4 });
  } catch (error) {
    if (error.status === 404 || error.status === 400) return unknownWord(spelling, error);
    throw error;
  }
  const { word } = told;
  const { corrected, has_texts: hasTexts, glossary: terms } = study.info;
  const isPlaced = told.verdict && told.trajectory.filter(({ position }) => position != null).length > 1;
  return [
    el("div", { class: "hero" }, entry(told), corrected && figure(isPlaced ? "trajectory" : "frequency", { word })),
    hasTexts && [
      section(
        "The evidence",
        "Click a word for its sentences, and a source for the wider passage.",
        evidence(told),
        firstUse(told),
      ),
      section("Every kind of use", null, mapOfUses(told)),
    ],
    corrected && told.is_stored && senses(told),
    neighbors(told, sides(told)),
    model(told, corrected && isPlaced && figure("frequency", { word })),
    glossary(
      Object.fromEntries(Object.entries(terms).map(([term, meaning]) => [capitalized(term), meaning])),
      "What the figures mean",
    ),
  ];
}
