// The words that two groups of texts use differently, and the gap between the groups over time.

import { addressWith, choices, choose, region } from "../core/address.js";
import { el, fill } from "../core/dom.js";
import { api, ownText, study } from "../core/study.js";
import { select } from "../parts/controls.js";
import { saveRows } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { kindBadge, verdictBadge } from "../parts/finding.js";
import { chance, count, fixed } from "../parts/format.js";
import { keywords } from "../parts/keywords.js";
import { cards, chips, heading, lacking, note, notes, section } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { quotes } from "../parts/quotes.js";
import { fields, groupings, whereFilter } from "../parts/subset.js";
import { foot, gauge, pagedFoot, table } from "../parts/table.js";

export const title = "Groups";
const LIMIT = 20;
const CONTRAST = ["field", "first", "second", "within", "where"];
// A comparison takes seconds, so it waits for `run`, and a new choice of groups takes that back.
const ANSWERED = ["run", "word"];
const REST = "*";
// For the groups, "changed" and "drifting" say how clearly they differ.
const VERDICTS = { changed: "differs", drifting: "leans apart", stable: "alike" };

// Until the reader chooses: the field with the fewest values, unless those are single authors, and its two largest groups.
function contrastOf(known, chosen) {
  const size = (name) => (name === study.info.unit ? Infinity : known.get(name).size);
  const field = known.has(chosen.field)
    ? chosen.field
    : groupings(known).toSorted((one, other) => size(one) - size(other))[0];
  const { values } = known.get(field);
  const first = chosen.first ?? values[0];
  const second = chosen.second ?? values.find((value) => value !== first);
  return { field, first, second: second === REST ? null : second, within: chosen.within, where: chosen.where };
}

const inGroup = ({ field, where }, value) => ({ where: [where ?? [], `${field}=${value}`].flat() });

function choosers(known, { field, first, second }) {
  const values = known.get(field).values.toSorted();
  const others = groupings(known).filter((name) => name !== field);
  return [
    select("Field", "field", groupings(known), { fallback: field, resets: ["first", "second", "within", ...ANSWERED] }),
    select("Group", "first", values, { fallback: first, resets: ANSWERED }),
    select("Against", "second", [[REST, "all the rest"], ...values.filter((value) => value !== first)], {
      fallback: second ?? REST,
      resets: ANSWERED,
    }),
    others.length > 0 &&
      select("Within each", "within", [["", "period"], ...others.map((name) => [name, `period and ${name}`])], {
        resets: ANSWERED,
      }),
  ];
}

async function differences(contrast, offset) {
  const found = await api("groups", { ...contrast, offset, limit: LIMIT });
  if (!found.total) return lacking("The groups share no word that is frequent enough.");
  const [{ group, other }] = found.items;
  const highest = Math.max(...found.items.map(({ score }) => score ?? 0));
  const use = (side, words) =>
    words && el("span", { class: "shift" }, el("span", { class: side, ...ownText() }, words));
  const columns = [
    {
      title: "word",
      class: "headword",
      cell: ({ word }) =>
        el("a", { class: "word", href: addressWith({ word }), onclick: () => scrollTo(0, 0), ...ownText() }, word),
    },
    {
      title: "kind",
      class: "badges",
      cell: (row) => [kindBadge(row.kind), verdictBadge(VERDICTS[row.verdict] ?? row.verdict)],
    },
    { title: group, class: "wraps", cell: (row) => use("old", row.use) || el("small", {}, row.because) },
    { title: other, class: "wraps", cell: (row) => use("new", row.other_use) },
    { title: "score", class: "number", cell: (row) => gauge(fixed(row.score, 1), row.score / highest) },
    { title: "q", class: "number minor", cell: (row) => chance(row.q) },
    { title: "uses", class: "number minor", cell: (row) => `${count(row.count)} : ${count(row.other_count)}` },
  ];
  return [
    table("Words that the groups use differently", columns, found.items, { class: "differences" }),
    pagedFoot(found, "groups", contrast),
    notes(found),
  ];
}

function evidence({ word, drivers, examples, group, other }, contrast) {
  return cards(
    [
      [group, "old", contrast.first],
      [other, "new", contrast.second],
    ].map(([name, color, value]) => {
      const near = drivers[name].map((driver) => driver.word);
      const link = (each) =>
        value ? sentencesLink(each, { word, near: each, ...inGroup(contrast, value) }) : el("a", {}, each);
      return el(
        "section",
        { class: `card side-${color}` },
        el("h3", {}, name),
        near.length > 0 && el("div", { class: "near" }, note("More often near"), chips(near.map(link))),
        quotes(examples[name], near),
      );
    }),
  );
}

async function gap(contrast, word) {
  const found = await api("gap", { ...contrast, word });
  const hasCourse = study.info.periods.length > 1 && found.periods.some((period) => period.gap != null);
  return section(
    word ? `“${found.word}” in each group` : "Their common vocabulary",
    word && el("a", { href: addressWith({ word: null }) }, "Back to all words"),
    el("p", { class: "lead" }, found.summary),
    word && evidence(found, contrast),
    hasCourse && [
      figure("gap", { ...contrast, word }, { about: { word, where: contrast.where } }),
      foot(saveRows(["gap", found.group, found.other, word ?? ""], found.periods)),
    ],
  );
}

function typicalWords(contrast) {
  const { field, first, second, where } = contrast;
  const pairs = second
    ? [
        [first, second, "old"],
        [second, first, "new"],
      ]
    : [[first, null, "old"]];
  return cards(
    pairs.map(([value, other, color]) =>
      el(
        "section",
        { class: `card side-${color}` },
        el("h3", {}, value),
        fill(el("div"), () => keywords({ field, value, other, where }, inGroup(contrast, value))),
      ),
    ),
  );
}

export default async function groups() {
  const known = await fields();
  const top = heading(
    "Groups",
    "Which words do two groups use differently? Like is compared with like, so a difference of date is not taken for one of party.",
  );
  if (!groupings(known).length)
    return [
      top,
      lacking(
        "The texts have no field that divides them into groups. Give them a column such as party, genre or newspaper.",
      ),
    ];
  const contrast = () => contrastOf(known, choices());
  const results = () => [
    region(
      [...CONTRAST, "word"],
      ({ run, word }) => run && gap(contrast(), word),
      el(
        "div",
        {},
        el(
          "p",
          { class: "loading" },
          el("span", { class: "spinner" }),
          "Comparing every word. The first time, a large study takes a few seconds.",
        ),
      ),
    ),
    section(
      "Used differently",
      "Click a word for each group’s sentences.",
      region([...CONTRAST, "offset"], ({ run, offset }) => run && differences(contrast(), offset)),
    ),
    section(
      "Used more often",
      null,
      region(CONTRAST, ({ run }) => run && typicalWords(contrast())),
    ),
  ];
  return [
    top,
    el(
      "div",
      { class: "filters" },
      region(["field", "first"], () => choosers(known, contrast())),
      whereFilter(known),
      el("button", { class: "primary", onclick: () => choose({ run: 1 }) }, "Compare"),
    ),
    region(["run"], ({ run }) => (run ? results() : lacking("Choose two groups, and press “Compare”."))),
  ];
}
