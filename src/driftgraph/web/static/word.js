import { api, card, chance, drawing, el, figure, fill, fixed, listed, note, query, quotes, sentencesLink, table, wordLink } from "./parts.js";

function evidence(told) {
  return [["before", "Before"], ["after", "From"]].map(([side, title]) => {
    const near = told.drivers[side].map(({ word }) => sentencesLink(word, { near: word }));
    return card(`${title} ${told.split}`,
      near.length > 0 && note("More often near: ", listed(near)),
      told.examples[side].length ? quotes(told.examples[side]) : note("The word is not used then."));
  });
}

function network({ word, neighbors }) {
  const periods = neighbors.map(({ period }) => period);
  const [box, shown] = [el("figure", { style: "margin: 0" }), el("output")];
  const slider = el("input", { type: "range", min: 0, max: periods.length - 1, value: periods.length - 1, "aria-label": "Period", oninput: name, onchange: draw });
  function name() {
    shown.textContent = slider.ariaValueText = periods[slider.value];
  }
  function draw() {
    fill(box, () => drawing("network", { word, period: periods[slider.value] }));
  }
  name();
  draw();
  return el("section", { class: "card" }, box, el("div", { class: "controls" }, slider, shown));
}

function senses(told) {
  if (!told.senses.length) return card("Senses", note(`None are stored. To find them, run: driftgraph senses induce STUDY ${told.word}`));
  const about = told.senses.map((sense) => [
    el("p", {}, sentencesLink(sense.name, { sense: sense.name }), sense.summary.slice(sense.name.length)),
    quotes(sense.examples.slice(0, 2)),
  ]);
  return [figure("senses", { word: told.word }), card("What each sense looks like", about)];
}

function relationships({ dependencies, core }) {
  const title = "Relationships (VAR model)";
  if (!dependencies.length) return card(title, note(core ? "The model needs three periods." : "The model covers only words that are frequent in every period."));
  const controlled = dependencies[0].q != null;
  const columns = [
    { title: "neighbor", cell: (row) => wordLink(row.neighbor) },
    { title: "periods earlier", number: true, cell: (row) => row.lag },
    { title: "coefficient", number: true, cell: (row) => fixed(row.coefficient) },
    ...(controlled ? [{ title: "q", number: true, cell: (row) => chance(row.q) }] : []),
  ];
  return card(title, table(columns, dependencies),
    note("A positive coefficient means that the word goes where this neighbor was, and a negative one that it moves away. ",
      controlled ? "q compares it with shuffled dates: only 0.05 or less is evidence." : "Shuffled dates give coefficients like these too. To test them, build the study with --control."));
}

export async function wordPage(info, spelling) {
  const told = await api(`words/${encodeURIComponent(spelling)}`);
  const { word } = told;
  const moved = ["lost", "gained"].filter((change) => told[change].length).map((change) =>
    el("p", {}, `Neighbors ${change}: `, listed(told[change].map((neighbor) => (info.corrected ? sentencesLink(neighbor, { neighbor }) : wordLink(neighbor))))));
  return [
    el("h1", {}, word, told.likely_name && el("small", {}, " likely a name")),
    el("p", { class: "lead" }, told.summary),
    told.score != null && note(["score", "q"].map((term) => info.glossary[term] && `${term}: ${info.glossary[term]} `)),
    moved,
    note(info.corrected && "Click a period, a neighbor or a sense to read its sentences. ",
      el("a", { href: `/compare?${query({ word })}` }, "Compare with another word")),
    el("div", { class: "cards" },
      info.corrected && told.verdict && figure("trajectory", { word }),
      told.tiss.length > 0 && figure("tiss", { word }),
      info.corrected && evidence(told),
      figure("neighbors", { word }),
      network(told),
      info.corrected && [told.senses.length > 0 && senses(told), figure("frequency", { word })],
      relationships(told),
      info.corrected && !told.senses.length && senses(told)),
  ];
}
