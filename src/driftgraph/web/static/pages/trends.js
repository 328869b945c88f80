// Words that rise, fall or burst, the frequency of chosen words, and the keywords of a period.

import { choose, region } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, periodNames, study } from "../core/study.js";
import { question, select, tabs, textField } from "../parts/controls.js";
import { saveTable } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { chance, count, fixed, terms } from "../parts/format.js";
import { keywords } from "../parts/keywords.js";
import { heading, lacking, notes, section, wordLink } from "../parts/layout.js";
import { bySelect, fields, whereFilter } from "../parts/subset.js";
import { foot, pagedFoot, table } from "../parts/table.js";

export const title = "Trends";
const LIMIT = 20;
const CHARTED = 4;
const KINDS = [
  { value: "", label: "Rising" },
  { value: "falling", label: "Falling" },
  { value: "burst", label: "Bursts" },
];
const yearly = (slope) => (slope == null ? "" : `${slope > 0 ? "+" : ""}${fixed(100 * Math.expm1(slope), 1)}%`);

// With few sources no trend may be sure. Then those that come closest are given, and said to be that.
async function moving(kind, where, offset) {
  const found = await api("trends", { kind, where, offset, limit: LIMIT });
  if (found.total || kind === "burst") return { ...found, kind };
  const steady = await api("trends", { kind: "steady", where, limit: 10 * LIMIT });
  const items = steady.items.filter(({ slope }) => slope > 0 === (kind === "rising")).slice(0, LIMIT);
  return { ...steady, items, total: items.length, kind: "steady" };
}

async function movers({ kind = "rising", where, offset }) {
  const found = await moving(kind, where, offset);
  if (!found.total) return lacking(`No word is surely ${kind === "burst" ? "in a burst" : kind}.`);
  function chart(word) {
    choose({ words: word });
    scrollTo(0, 0);
  }
  const columns = [
    { title: "word", cell: (row) => wordLink(row.word) },
    ...(kind === "burst"
      ? [
          { title: "when", cell: (row) => row.peak },
          { title: "times its usual rate", class: "number", cell: (row) => fixed(row.peak_ratio, 1) },
        ]
      : [
          { title: "a year", class: "number", cell: (row) => yearly(row.slope) },
          {
            title: "95% interval",
            class: "number",
            cell: (row) => row.low != null && `${yearly(row.low)} to ${yearly(row.high)}`,
          },
        ]),
    { title: "q", class: "number", cell: (row) => chance(row.q) },
    { title: "uses", class: "number", cell: (row) => count(row.count) },
    {
      title: el("span", { class: "unseen" }, "chart"),
      class: "number",
      cell: (row) =>
        el("button", { class: "link", "aria-label": `Chart ${row.word}`, onclick: () => chart(row.word) }, "Chart"),
    },
  ];
  return [
    found.kind !== kind && el("p", { class: "warning" }, `No word is surely ${kind}: see q. These come closest.`),
    table("Trends", columns, found.items),
    pagedFoot(found, "trends", { kind: found.kind, where }),
    notes(found),
  ];
}

// Until the reader names some words, the chart shows the first of the table.
async function frequencies({ words, by, where, kind = "rising" }) {
  const top = async () => (await moving(kind, where)).items.slice(0, CHARTED).map(({ word }) => word);
  const queries = words ? terms(words) : await top().catch(() => []);
  if (!queries.length) return lacking("Name some words to see how often they are used.");
  const values = { by: by ?? "period", where };
  return [
    figure("frequency", { words: queries, ...values }, { about: { word: queries.join("|"), where } }),
    foot(saveTable("frequency", { queries, ...values })),
  ];
}

export default async function trends() {
  const known = await fields();
  const hasTime = study.info.periods.length > 1;
  return [
    heading("Trends", "How often words are used. A change in frequency alone is no change of meaning."),
    question(
      "Chart",
      textField("Words, phrases or patterns, with commas between", "words", { list: null, required: false }),
    ),
    el("div", { class: "filters" }, bySelect(known, [["", "period"], "year"]), whereFilter(known)),
    region(["words", "by", "where", "kind"], frequencies),
    hasTime && [
      section(
        "Words on the move",
        null,
        tabs("Kind of trend", "kind", KINDS),
        region(["kind", "where", "offset"], movers),
      ),
      section(
        "The keywords of a period",
        "Used more then than at other times.",
        el("div", { class: "filters" }, select("Period", "period", periodNames(), { fallback: periodNames().at(-1) })),
        region(["period", "where"], ({ period = periodNames().at(-1), where }) =>
          keywords({ field: "period", value: period, where }, { period, where }),
        ),
      ),
    ],
  ];
}
