// The company that a query keeps, period by period or group by group.

import { region } from "../core/address.js";
import { el, fill } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { question, select, textField } from "../parts/controls.js";
import { saveTable } from "../parts/downloads.js";
import { count, fixed } from "../parts/format.js";
import { cards, chips, heading, lacking, note, notes, section } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { bySelect, fields, ofPart, whereFilter } from "../parts/subset.js";
import { foot, pager } from "../parts/table.js";

export const title = "Collocates";
const IN_A_PART = 12;
const CHOICES = ["word", "other", "by", "window", "side", "sort", "where", "offset"];
const MEASURES = { log_dice: "logDice", log_likelihood: "log-likelihood", count: "count" };

// Rows that follow one another with the same query and part.
function runs(rows) {
  const found = new Map();
  for (const row of rows) {
    const key = JSON.stringify([row.query, row.period, row.group]);
    found.set(key, [...(found.get(key) ?? []), row]);
  }
  return [...found.values()];
}

function column(rows, chosen, highest) {
  const [{ query, period, group, query_frequency: uses }] = rows;
  const measure = chosen.sort ?? "log_dice";
  return el(
    "section",
    { class: "card company" },
    el("h3", {}, period ?? group ?? "All texts"),
    note(chosen.other && el("strong", {}, `${query}, `), `${count(uses)} uses`),
    el(
      "ol",
      {},
      rows.map((row) =>
        el(
          "li",
          {
            style: `--share: ${(100 * Math.max(row[measure], 0)) / highest}%`,
            title: `${count(row.count)} times, in ${count(row.documents)} texts`,
          },
          sentencesLink(row.word, { word: query, near: row.word, ...ofPart(row, chosen) }),
          el("small", {}, measure === "count" ? count(row.count) : fixed(row[measure], 1)),
        ),
      ),
    ),
  );
}

async function shifts({ query, window, side, where }) {
  const values = { query, window, side, where };
  const { items } = await api("collocate-shifts", values);
  if (!items.length) return note("No collocate clearly came or went.");
  const ends = (span) => span.split(" to ");
  const sides = [
    ["lost", "old", "before", (row) => ({ until: ends(row.before).at(-1) })],
    ["gained", "new", "after", (row) => ({ since: ends(row.after)[0] })],
  ];
  return [
    cards(
      sides.map(([shift, color, span, when]) => {
        const own = items.filter((row) => row.shift === shift);
        return el(
          "section",
          { class: `card side-${color}` },
          el("h3", {}, shift === "lost" ? "Lost" : "Gained"),
          el(
            "div",
            { class: "near" },
            note(`Typical of ${items[0][span]}`),
            own.length
              ? chips(own.map((row) => sentencesLink(row.word, { word: query, near: row.word, where, ...when(row) })))
              : note("None."),
          ),
        );
      }),
    ),
    foot(saveTable("collocate-shifts", values)),
  ];
}

async function company(chosen) {
  if (!chosen.word) return lacking("Name a word or a phrase to see which words stand near it.");
  const { word: query, other, by, window, side, sort, where, offset } = chosen;
  const values = { query, other, by, window, side, sort, where };
  const found = await api("collocates", { ...values, most: IN_A_PART, offset, limit: 40 * IN_A_PART });
  const highest = Math.max(...found.items.map((row) => row[sort ?? "log_dice"]));
  return [
    section(
      `Near “${query}”${other ? ` and “${other}”` : ""}`,
      `By ${MEASURES[sort ?? "log_dice"]}. Click a word for the sentences that hold both.`,
      notes(found),
      found.total
        ? el(
            "div",
            { class: "companies" },
            runs(found.items).map((rows) => column(rows, chosen, highest)),
          )
        : lacking("No word stands near it three times or more."),
      foot(found.total > found.limit && pager(found), saveTable("collocates", { ...values, most: 100 })),
    ),
    study.info.periods.length > 1 &&
      section(
        `What “${query}” gained and lost`,
        null,
        fill(el("div"), () => shifts(values)),
      ),
  ];
}

export default async function collocates() {
  const known = await fields();
  return [
    heading("Collocates", "The company that a word keeps, and how that company changed."),
    question(
      "Search",
      textField("Query", "word"),
      textField("Beside another query", "other", { required: false, placeholder: "optional" }),
    ),
    el(
      "div",
      { class: "filters" },
      bySelect(known, [
        ["", "period"],
        ["all", "nothing"],
      ]),
      select(
        "Window",
        "window",
        ["1", "2", "3", "5", "10", "20"].map((size) => [size, `${size} ${size === "1" ? "word" : "words"}`]),
        { fallback: "5" },
      ),
      select("Side", "side", [["", "both"], "left", "right"]),
      select("Measure", "sort", Object.entries(MEASURES)),
      whereFilter(known),
    ),
    region(CHOICES, company),
  ];
}
