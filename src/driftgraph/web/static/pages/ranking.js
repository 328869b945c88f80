// The ranked words, each as a finding.

import { choices, choose, following, isApp, region, wordAddress } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, periodNames, study } from "../core/study.js";
import { labelled, options, search, select, tabs } from "../parts/controls.js";
import { KINDS, hasMoved, kindBadge, shift, spark, verdictBadge } from "../parts/finding.js";
import { chance, count, fixed, spoken } from "../parts/format.js";
import { glossary, lacking, wordLink } from "../parts/layout.js";
import { gauge, pagedFoot, sorting, table } from "../parts/table.js";
import { correctButton } from "../workbench/corrections.js";

const LIMIT = 25;
const CHOICES = ["sort", "descending", "search", "verdict", "kind", "names", "between", "offset"];

function columns(order, found, { between }) {
  const { corrected, glossary: about } = study.info;
  const highest = Math.max(...found.items.map(({ score }) => score ?? 0));
  return [
    { title: el("span", { class: "unseen" }, "rank"), class: "rank", cell: (_, at) => count(found.offset + at + 1) },
    {
      ...sorting("word", "word", order),
      class: "headword",
      cell: (row) => [wordLink(row.word), row.likely_name && el("small", {}, " name?")],
    },
    corrected && {
      title: "kind",
      class: "badges",
      about: about.kind,
      cell: ({ kind, verdict, verdict_text: text }) => [
        kindBadge(kind),
        (verdict !== "changed" || !kind) && verdictBadge(verdict, text),
      ],
    },
    found.items.some((row) => shift(row) || row.because) && {
      title: "old use → new use",
      class: "change",
      cell: (row) => [shift(row), row.because && el("small", { title: row.because }, row.because)],
    },
    {
      ...sorting("from", "changed_at", order),
      class: "when",
      about: about.from,
      cell: (row) => hasMoved(row) && [row.since, el("small", {}, row.shape)],
    },
    corrected && !between && { title: "trajectory", class: "course", about: about.trajectory, cell: spark },
    {
      ...sorting("score", "score", order, true),
      class: "number score",
      about: about.score,
      cell: (row) => gauge(fixed(row.score, corrected ? 1 : 2), row.score / highest),
    },
    corrected && { ...sorting("q", "q", order), class: "number minor", about: about.q, cell: (row) => chance(row.q) },
    corrected && {
      ...sorting("uses", "count", order, true),
      class: "number minor",
      about: about.uses,
      cell: (row) => count(row.count),
    },
    isApp &&
      study.info.has_texts && {
        title: el("span", { class: "unseen" }, "corrections"),
        class: "edit",
        cell: (row) => correctButton(row),
      },
  ];
}

function kindTabs(kinds, chosen) {
  const present = Object.entries(KINDS).filter(([kind]) => kinds[kind] || kind === chosen);
  const each = present.map(([value, { label }]) => ({ value, label, count: kinds[value] ?? 0 }));
  return each.length > 0 && tabs("Kind of change", "kind", [{ value: "", label: "All" }, ...each]);
}

async function rows(chosen) {
  const order = { sort: chosen.sort ?? "score", descending: chosen.descending !== "false" };
  const values = { ...Object.fromEntries(CHOICES.map((name) => [name, chosen[name]])), ...order };
  const found = await api("changes", { ...values, limit: LIMIT });
  const elsewhere =
    chosen.search &&
    el("a", { href: wordAddress(chosen.search.trim()) }, `Look up “${chosen.search.trim()}” in the texts`);
  return [
    kindTabs(found.kinds, chosen.kind),
    found.total
      ? [
          table("Ranked changes", columns(order, found, chosen), found.items, { class: "ranking" }),
          pagedFoot(found, "changes", values),
        ]
      : lacking("No ranked word fits. ", elsewhere || "Try another verdict or kind."),
  ];
}

// Two fields for the one choice `between`, which takes effect when both are set.
function twoPeriods() {
  function onchange() {
    const pair = fields.map(({ value }) => value);
    const between = pair.every(Boolean) && pair[0] !== pair[1] ? pair : null;
    if (between || choices().between) choose({ between, offset: null });
  }
  const fields = [0, 1].map(() => el("select", { onchange }, options([["", "any period"], ...periodNames()])));
  following(fields[0], ["between"], ({ between }) =>
    fields.forEach(
      (field, at) => (field.value = between?.[at] ?? (fields.includes(document.activeElement) ? field.value : "")),
    ),
  );
  return [labelled("Between", fields[0]), labelled("and", fields[1])];
}

export function ranking() {
  const { verdicts, periods, glossary: terms, corrected } = study.info;
  const kinds =
    corrected && Object.fromEntries(Object.entries(KINDS).map(([kind, { meaning }]) => [`kind: ${kind}`, meaning]));
  return [
    el(
      "div",
      { class: "filters" },
      el("h2", {}, "What changed"),
      search("Search", "search", "Letters of a word"),
      select("Verdict", "verdict", [
        ["", "any"],
        ...Object.entries(verdicts).map(([name, size]) => [name, `${spoken(name)} (${count(size)})`]),
      ]),
      periods.length > 2 && twoPeriods(),
      corrected &&
        select("Proper names", "names", [
          ["", "shown"],
          ["false", "left out"],
        ]),
    ),
    region(CHOICES, rows, el("div", { id: "ranking" })),
    glossary({ ...terms, ...kinds }),
  ];
}
