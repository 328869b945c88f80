// What the labels so far amount to.

import { el } from "../core/dom.js";
import { ownText, periodNames } from "../core/study.js";
import { options } from "../parts/controls.js";
import { saveRows } from "../parts/downloads.js";
import { count, percent } from "../parts/format.js";
import { facts, note } from "../parts/layout.js";
import { sentence } from "../parts/quotes.js";
import { foot, table } from "../parts/table.js";
import { jobButton } from "./jobs.js";

const RECENT = 5;

function shares(senses) {
  const inPeriod = (period) =>
    senses.map(({ name, shares: own }) => ({ name, ...own.find((each) => each.period === period) }));
  const said = ({ name, share, low, high }) =>
    `${name}: ${percent(share ?? 0)}${low == null ? "" : ` (${percent(low)} to ${percent(high)})`}`;
  const bar = (parts) =>
    el(
      "div",
      { class: "stacked", role: "img", "aria-label": parts.map(said).join("; ") },
      parts.map((part, at) =>
        el("i", { class: `color-${at % 6}`, style: `flex: ${100 * (part.share ?? 0)}`, title: said(part) }),
      ),
    );
  const columns = [
    { title: "period", cell: (period) => period },
    { title: "share of uses", cell: (period) => bar(inPeriod(period)) },
  ];
  return [
    el(
      "ul",
      { class: "legend" },
      senses.map(({ name }, at) => el("li", {}, el("i", { class: `swatch color-${at % 6}` }), name)),
    ),
    table(
      "Each sense’s share",
      columns,
      periodNames().filter((period) => inPeriod(period).some(({ share }) => share != null)),
      { class: "shares" },
    ),
  ];
}

export function progress(word, { senses, accuracy, baseline }) {
  const labels = senses.reduce((sum, sense) => sum + sense.labels, 0);
  const rows = senses.flatMap(({ name, shares: own }) => own.map((share) => ({ sense: name, ...share })));
  return el(
    "section",
    { class: "card" },
    el("h2", {}, "So far"),
    facts([
      ["labels", count(labels)],
      ["accuracy", senses.length > 1 && percent(accuracy)],
      ["commonest sense", senses.length > 1 && percent(baseline)],
    ]),
    senses.length > 1
      ? [
          note(
            "Accuracy is the share of your labels that are got right when left out. These are the hardest uses, so it errs low.",
          ),
          shares(senses),
          foot(jobButton("Tag every use", "senses/tag", { word }), saveRows(["shares", word], rows)),
          note(
            "The shares come from a sample. Tagging every use puts the senses on the word’s page, in figures and in the report.",
          ),
        ]
      : note("The shares appear when there are two senses."),
  );
}

export function recent({ labelled, senses }, relabel) {
  function line(row) {
    const choice = el(
      "select",
      {
        "aria-label": `Sense of the use of ${row.date}`,
        "data-key": `use-${row.place}`,
        onchange: () => relabel(row, choice.value),
      },
      options(senses.map(({ name }) => name)),
    );
    choice.value = row.sense;
    return el("li", {}, el("time", {}, row.date), el("div", ownText(), sentence(row)), choice);
  }
  return (
    labelled.length > 0 &&
    el(
      "section",
      { class: "card" },
      el("h2", {}, "Your last labels"),
      el("ul", { class: "quotes labelled" }, labelled.slice(0, RECENT).map(line)),
    )
  );
}
