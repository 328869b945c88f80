// Every use of a query, aligned on the keyword.

import { choices, choose, following, region, wordAddress } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { api, ownText } from "../core/study.js";
import { question, select, textField } from "../parts/controls.js";
import { counted } from "../parts/format.js";
import { heading, lacking, notes, section } from "../parts/layout.js";
import { described } from "../parts/panel.js";
import { citation, marking, passageButton } from "../parts/quotes.js";
import { fields, periodFilter, whereFilter } from "../parts/subset.js";
import { pagedFoot, table } from "../parts/table.js";

export const title = "Concordance";
const LIMIT = 50;
const CHOICES = ["word", "near", "period", "since", "until", "starting", "before", "sense", "where", "sort", "offset"];
const ORDERS = [
  ["", "date"],
  ["left", "the words to the left"],
  ["right", "the words to the right"],
  ["random", "chance"],
];
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

function keyword(row) {
  const below = (shown) =>
    button
      .closest("tr")
      .insertAdjacentElement("afterend", el("tr", { class: "wider" }, el("td", { colspan: 5 }, shown)));
  const button = passageButton(row, el("mark", {}, row.target), below);
  return button;
}

// The whole line opens its passage, unless its text is being selected.
function openLine({ target }) {
  if (!target.closest("button, .wider") && getSelection().isCollapsed)
    target.closest("tbody tr")?.querySelector("button").click();
}

function lines(found, sort = "date") {
  const side = (name) => (row) => el("div", { lang: ownText().lang }, el("span", {}, marking(row[name], row.also)));
  const sorted = (text, key) => ({
    title: el(
      "button",
      { "data-key": `sort-${key}`, onclick: () => choose({ sort: key === "date" ? null : key, offset: null }) },
      text,
    ),
    head: { "aria-sort": sort === key && "ascending" },
  });
  const columns = [
    {
      ...sorted("date", "date"),
      class: "date",
      cell: ({ date }) =>
        date.split(/(?<=\d{4})(?=-\d\d(?:-|$))/).map((part, at) => (at ? el("span", {}, part) : part)),
    },
    { ...sorted("before", "left"), class: "left", cell: side("left") },
    { title: "keyword", class: "keyword", cell: keyword },
    { ...sorted("after", "right"), class: "right", cell: side("right") },
    { title: "source", class: "source", cell: (row) => el("span", { title: citation(row) }, citation(row)) },
  ];
  return table("Concordance lines", columns, found.items, {
    class: "kwic",
    dir: RIGHT_TO_LEFT.test(found.items[0]?.target) && "rtl",
    onclick: openLine,
  });
}

async function uses(chosen) {
  if (!chosen.word)
    return lacking("Name a word or a phrase to see every use of it. A click on a line shows the wider passage.");
  const values = Object.fromEntries(CHOICES.map((name) => [name, chosen[name]]));
  const found = await api("concordance", { ...values, limit: LIMIT });
  if (!found.total) return lacking(`There is no use of ${described(values)}.`);
  return section(
    `${counted(found.total, "use")} of ${described(values)}`,
    el("a", { href: wordAddress(chosen.word) }, "Its story"),
    notes(found),
    lines(found, chosen.sort),
    pagedFoot(found, "concordance", values),
  );
}

// Choices that a link from another page brought along.
function broughtAlong() {
  const [box, names] = [el("div"), ["sense", "since", "until", "starting", "before"]];
  return following(box, names, () =>
    put(
      box,
      names
        .filter((name) => choices()[name])
        .map((name) =>
          el(
            "button",
            {
              class: "condition",
              title: "Remove this condition",
              onclick: () => choose({ [name]: null, offset: null }),
            },
            `${name}: ${choices()[name]} ×`,
          ),
        ),
    ),
  );
}

export default async function concordance() {
  return [
    heading(
      "Concordance",
      "Search for a word, any text (human rights, 9/11), a pattern (disarm*), or several at once (poverty|hunger).",
    ),
    question(
      "Search",
      textField("Query", "word"),
      textField("In the same sentence as", "near", { required: false, placeholder: "optional" }),
    ),
    el(
      "div",
      { class: "filters" },
      select("Sort by", "sort", ORDERS),
      periodFilter(),
      whereFilter(await fields()),
      broughtAlong(),
    ),
    region(CHOICES, uses),
  ];
}
