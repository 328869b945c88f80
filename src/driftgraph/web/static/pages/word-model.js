// A word among its neighbors, and in the graph model.

import { choose, following, region } from "../core/address.js";
import { el } from "../core/dom.js";
import { study } from "../core/study.js";
import { saveRows } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { chance, fixed } from "../parts/format.js";
import { card, cards, chips, note, section, wordLink } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { foot, table } from "../parts/table.js";

function network({ word, neighbors: byPeriod }) {
  const periods = byPeriod.map(({ period }) => period);
  const chosen = ({ network: period }) => (periods.includes(period) ? period : periods.at(-1));
  const name = () => (shown.textContent = slider.ariaValueText = periods[slider.value]);
  const onchange = () => choose({ network: periods[slider.value] }, { replace: true });
  const [slider, shown] = [
    el("input", { type: "range", max: periods.length - 1, "aria-label": "Period", oninput: name, onchange }),
    el("output"),
  ];
  following(slider, ["network"], (given) => {
    slider.value = periods.indexOf(chosen(given));
    name();
  });
  return el(
    "div",
    { class: "card network" },
    region(["network"], (given) => figure("network", { word, period: chosen(given) })),
    periods.length > 1 && el("div", { class: "slider" }, slider, shown),
  );
}

export function neighbors(told, { before, after }) {
  const { word } = told;
  const link = (neighbor, when) =>
    study.info.has_texts ? sentencesLink(neighbor, { word, neighbor, ...when }) : wordLink(neighbor);
  const moved = [
    ["lost", "old", before],
    ["gained", "new", after],
  ].map(
    ([change, side, when]) =>
      told[change].length > 0 &&
      el(
        "section",
        { class: `card side-${side}` },
        el("h3", {}, `Neighbors ${change}`),
        chips(told[change].map((other) => link(other, when))),
      ),
  );
  return (
    told.neighbors.length > 0 &&
    section(
      "Words used like it",
      null,
      moved.some(Boolean) && cards(moved),
      cards(figure("neighbors", { word }), network(told)),
    )
  );
}

function relationships({ word, dependencies }) {
  const isTested = dependencies[0].q != null;
  const columns = [
    { title: "neighbor", cell: (row) => wordLink(row.neighbor) },
    { title: "periods earlier", class: "number", cell: (row) => row.lag },
    { title: "coefficient", class: "number", cell: (row) => fixed(row.coefficient) },
    isTested && { title: "q", class: "number", cell: (row) => chance(row.q) },
  ];
  return card(
    "Relationships (VAR model)",
    table("Relationships", columns, dependencies),
    note(
      "A positive coefficient means that the word goes where this neighbor was, and a negative one that it moves away. ",
      isTested
        ? "q compares it with shuffled dates: only 0.05 or less is evidence."
        : "Shuffled dates give coefficients like these too. A study with the setting “control” tests them.",
    ),
    foot(saveRows(["relationships", word], dependencies)),
  );
}

export function model(told, frequency) {
  const parts = [
    frequency,
    told.tiss.length > 0 && figure("tiss", { word: told.word }),
    told.dependencies.length > 0 && relationships(told),
  ];
  return parts.some(Boolean) && section("Period by period", null, cards(parts));
}
