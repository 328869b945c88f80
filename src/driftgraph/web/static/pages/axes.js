// Where a query lies between two lists of words.

import { region } from "../core/address.js";
import { el } from "../core/dom.js";
import { api } from "../core/study.js";
import { question, textField } from "../parts/controls.js";
import { figure } from "../parts/figure.js";
import { count, fixed, terms } from "../parts/format.js";
import { card, cards, heading, lacking, notes, section } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { bySelect, fields, ofPart, whereFilter } from "../parts/subset.js";
import { pagedFoot, table } from "../parts/table.js";

export const title = "Axes";
const between = (low, high) => low != null && `${fixed(low)} to ${fixed(high)}`;

async function placed(chosen) {
  const { word, toward, away, by, where, offset } = chosen;
  if (!word || !toward)
    return lacking(
      "Name a query, and words for one end of the axis or for both. For instance: immigr*, toward “threat, crime, danger” and away from “opportunity, hope, contribution”.",
    );
  const values = { toward: terms(toward), away: away && terms(away), by, where };
  const found = await api("axis", { query: word, ...values, offset, limit: 25 });
  const columns = [
    { title: by ?? "period", cell: (row) => sentencesLink(row.period ?? row.group, { word, ...ofPart(row, chosen) }) },
    { title: "uses", class: "number", cell: (row) => count(row.count) },
    { title: "value", class: "number", cell: (row) => fixed(row.value) },
    { title: "95% interval", class: "number", cell: (row) => between(row.low, row.high) },
    { title: "if shuffled", class: "number", cell: (row) => between(row.control_low, row.control_high) },
  ];
  return section(
    `“${word}” on the axis`,
    null,
    cards(
      figure("axis", { word, ...values }, { about: { word, where } }),
      card(
        "In figures",
        table("Values on the axis", columns, found.items),
        pagedFoot(found, "axis", { query: word, ...values }),
      ),
    ),
    notes(found),
  );
}

export default async function axes() {
  const known = await fields();
  const list = { list: null, placeholder: "words, with commas between" };
  return [
    heading("Axes", "How a word is framed: do its contexts lean toward one list of words, or toward another?"),
    question(
      "Measure",
      textField("Query", "word"),
      textField("Toward", "toward", list),
      textField("Away from (optional)", "away", { ...list, required: false }),
    ),
    el("div", { class: "filters" }, bySelect(known, [["", "period"], "year"]), whereFilter(known)),
    region(["word", "toward", "away", "by", "where", "offset"], placed),
  ];
}
