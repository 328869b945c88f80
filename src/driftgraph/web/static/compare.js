import { api, card, el, figure, fill, fixed, note, sentencesLink, table, wordLink } from "./parts.js";

async function byPeriod(info, word, other) {
  const { items } = await api("similarity", { word, other, limit: 1000 });
  const columns = [
    { title: "period", cell: ({ period }) => (info.corrected ? sentencesLink(period, { period }) : period) },
    { title: "cosine", number: true, cell: (row) => fixed(row.similarity) || "too rare" },
    { title: "rank", number: true, cell: (row) => row.rank },
  ];
  const ranks = note("Rank 1 means that ", wordLink(other), " is the nearest of all words to ", wordLink(word), " in that period.");
  const shared = items.some((row) => row.similarity != null);
  return el("div", { class: "cards" }, shared && figure("similarity", { word, other }), card("Period by period", table(columns, items), ranks));
}

export function compare(info, { word, other }) {
  const field = (label, name, value) =>
    el("label", {}, `${label} `, el("input", { name, value, list: "suggestions", autocomplete: "off", required: true }));
  return [
    el("h1", {}, "Two words over time"),
    el("form", { class: "controls" }, field("Word", "word", word), field("Other word", "other", other), el("button", { class: "primary" }, "Compare")),
    word && other ? fill(el("div"), () => byPeriod(info, word, other)) : note("Name two words to see whether they came together or moved apart."),
  ];
}
