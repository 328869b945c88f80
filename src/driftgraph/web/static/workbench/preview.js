// What was understood of the files, before anything is built.

import { el } from "../core/dom.js";
import { count } from "../parts/format.js";
import { histogram } from "../parts/histogram.js";
import { facts, note } from "../parts/layout.js";
import { table } from "../parts/table.js";

function firstRows({ columns, rows }) {
  return [
    el("h3", {}, "The first rows"),
    table(
      "The first rows",
      columns.map((title, at) => ({ title, cell: (row) => row[at] })),
      rows,
      { class: "peek" },
    ),
  ];
}

function understood(found, explained, isAddition) {
  // Texts that are added need not fill two periods by themselves, and the study has its own.
  const warnings = isAddition && !found.periods.length ? found.warnings.slice(0, -1) : found.warnings;
  const [hasPeriods, soFar] = [!isAddition && found.periods.length > 0, found.is_complete === false ? ", so far" : ""];
  return [
    facts([
      [`texts${soFar}`, count(found.documents)],
      [`words${soFar}`, count(found.tokens)],
      [`dates${soFar}`, found.first_date && `${found.first_date} to ${found.last_date}`],
      ["periods", hasPeriods && count(found.periods.length)],
    ]),
    found.documents &&
      hasPeriods &&
      el(
        "figure",
        {},
        histogram(found.periods),
        el("figcaption", {}, "Words in each period. ", explained(found.period_reason ?? "")),
      ),
    warnings.map((warning) => el("p", { class: "warning" }, explained(warning))),
    el("h3", {}, "How it was read"),
    el(
      "ul",
      { class: "understood" },
      found.understood.map((line) => el("li", {}, explained(line))),
    ),
    found.fields?.length > 0 && note(`Fields to filter and group by: ${found.fields.join(", ")}.`),
    found.samples.length > 0 && [
      el("h3", {}, "The words, as they will be counted"),
      el(
        "ul",
        { class: "quotes samples" },
        found.samples.map(({ date, source, tokens }) =>
          el(
            "li",
            {},
            el("time", {}, date),
            el(
              "div",
              { dir: "auto" },
              tokens.map((token) => [el("span", { class: "token" }, token), " "]),
              el("cite", {}, source),
            ),
          ),
        ),
      ),
    ],
  ];
}

// `explained` turns a message into nodes.
export const previewOf = ({ preview, problem, table: top }, explained, isAddition) => [
  problem && el("p", { class: "error", role: "alert" }, explained(problem)),
  preview && understood(preview, explained, isAddition),
  top && firstRows(top),
];
