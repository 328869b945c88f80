// The study itself: its texts, its method, its controls, and everything to take away.

import { choose, isApp, region, withQuery } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { downloadLink, saveRows, saveTable } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { count, fixed, span, spoken, unflagged } from "../parts/format.js";
import { card, cards, facts, glossary, heading, note, notes, section, warnings, wordLink } from "../parts/layout.js";
import { foot, gauge, table } from "../parts/table.js";
import { corrections } from "../workbench/corrections.js";
import { jobButton } from "../workbench/jobs.js";

export const title = "The study";
const EXPORTS = [
  ["xlsx", "Excel workbook", "Every table, with a codebook."],
  ["csv", "CSV files", "The same, with the graph’s edges, for R or Python."],
  ["gexf", "Networks", "Neighbors in each period, for Gephi."],
];

function periods({ periods: rows, corrected, period_reason: reason }) {
  const largest = Math.max(...rows.map(({ tokens }) => tokens));
  const columns = [
    { title: "period", cell: (row) => row.name },
    corrected && { title: "texts", class: "number", cell: (row) => count(row.documents) },
    corrected && { title: "words", class: "number", cell: (row) => gauge(count(row.tokens), row.tokens / largest) },
  ];
  return card(
    "Periods",
    el("div", { class: "limited" }, table("Periods", columns, rows)),
    reason && note(unflagged(reason)),
    foot(saveRows(["periods"], rows)),
  );
}

function scanning(rows) {
  const share = (title, name) => ({ title, class: "number", cell: (row) => `${fixed(100 * row[name], 1)}%` });
  const columns = [
    { title: "period", cell: (row) => row.period },
    share("garbled", "garbled"),
    share("in formulae", "formulaic"),
  ];
  return card(
    "Share of the words",
    el("div", { class: "limited" }, table("Condition by period", columns, rows)),
    foot(saveRows(["condition"], rows)),
  );
}

function formulae(rows) {
  const columns = [
    { title: "formula", class: "wraps", cell: (row) => row.example },
    { title: "times", class: "number", cell: (row) => count(row.uses) },
    { title: "first in", cell: (row) => row.first },
    { title: "last in", cell: (row) => row.last },
  ];
  return (
    rows.length > 0 &&
    card("The commonest formulae", table("Formulae", columns, rows), foot(saveRows(["formulae"], rows)))
  );
}

async function robustness({ repeat }) {
  if (!repeat)
    return el(
      "button",
      { onclick: () => choose({ repeat: 1 }, { replace: true }) },
      "Measure the top words ten more times",
    );
  const found = await api("robustness");
  const columns = [
    { title: "word", cell: (row) => wordLink(row.word) },
    { title: "verdict", cell: (row) => row.verdict },
    { title: "held", class: "number", cell: (row) => gauge(`${row.held} of ${row.of}`, row.held / row.of) },
    { title: "rank", class: "number", cell: (row) => `${row.best_rank} to ${row.worst_rank}` },
  ];
  return [table("Robustness", columns, found.items), foot(notes(found), saveTable("robustness"))];
}

function downloads() {
  const item = (link, about) => el("li", {}, link, note(about));
  return card(
    "Take it with you",
    el(
      "ul",
      { class: "downloads" },
      item(
        downloadLink("The report", "report"),
        "One page to pass on, with the ten strongest findings and their sentences.",
      ),
      EXPORTS.map(([kind, name, about]) => item(downloadLink(name, "export", { kind }), about)),
    ),
  );
}

export default async function about() {
  const { info } = study;
  const [{ methods }, columns] = await Promise.all([api("methods"), api("glossary")]);
  const settings = Object.entries(info.settings).filter(([, value]) => value != null && String(value));
  const form = (values) => withQuery("/new", { study: info.name, add: 1, ...values });
  return [
    heading("The study", `${info.name}, ${span(info.periods)}.`),
    facts([
      ["texts", info.corrected && count(info.documents)],
      ["running words", info.corrected && count(info.tokens)],
      ["words followed", count(info.words)],
      ["in every period", count(info.core_words)],
      ["unit of evidence", info.unit],
    ]),
    isApp &&
      el(
        "p",
        { class: "actions" },
        el("a", { class: "button primary", href: form() }, "Add texts"),
        el("a", { class: "button", href: form({ rebuild: 1 }) }, "Change periods or settings"),
        info.last_change && jobButton("Undo the last change", "undo"),
      ),
    isApp && info.last_change && note(`The last change: ${info.last_change}.`),
    warnings(info.warnings),
    section(
      "Methods",
      "For a paper.",
      cards(el("div", { class: "card prose" }, el("p", {}, methods)), info.analyzed && downloads()),
    ),
    section(
      "The texts",
      null,
      cards(
        periods(info),
        card(
          "What was understood",
          el(
            "ul",
            { class: "understood" },
            info.understood.map((line) => el("li", {}, unflagged(line.replace(/^Understood: /, "")))),
          ),
          glossary(Object.fromEntries(settings.map(([name, value]) => [spoken(name), String(value)])), "Every setting"),
        ),
      ),
    ),
    info.scanning.length > 0 &&
      section(
        "Their condition",
        "Garbled text and formulae are set aside before words are ranked.",
        cards(scanning(info.scanning), formulae(info.formulae)),
      ),
    info.has_texts &&
      info.analyzed && [
        corrections(),
        section(
          "Robustness",
          "Do the findings hold with other seeds and other period boundaries?",
          region(["repeat"], robustness),
        ),
      ],
    info.analyzed &&
      section(
        "The language as a whole",
        null,
        info.findings.map((sentence) => el("p", {}, unflagged(sentence.replace(/, and listed by `.*?`/, "")))),
        cards(
          figure("changes"),
          info.periods.length > 2 && el("div", { class: "stack" }, figure("decay"), figure("word-fits")),
        ),
      ),
    section(
      "Glossary",
      "The columns of each table that can be saved.",
      el(
        "div",
        { class: "glossaries" },
        Object.entries(columns).map(([name, terms]) => glossary(terms, spoken(name))),
      ),
    ),
  ];
}
