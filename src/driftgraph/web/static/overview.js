import { api, card, chance, count, el, figure, fill, fixed, note, pager, table, wordLink } from "./parts.js";

const choice = { sort: "score", descending: true, search: "", verdict: "", names: true, offset: 0, limit: 20 };

function spark(positions) {
  const known = (positions ?? []).flatMap((y, x) => (y == null ? [] : [[x, y]]));
  const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...known.map(([, y]) => y)));
  const points = known.map(([x, y]) => [2 + (106 * x) / (positions.length - 1), 20 - (18 * (y - low)) / (high - low || 1)]);
  return el("svg", { class: "spark", viewBox: "0 0 110 22", "aria-hidden": "true" }, el("polyline", { points: points.join(" ") }));
}

function ranking(info) {
  const box = el("div", { id: "ranking" });
  const period = (start) => info.periods.find((each) => each.start === start)?.name ?? "";
  const sortable = (title, key) => ({
    title: el("button", { "data-key": key, onclick: () => update({ sort: key, descending: choice.sort === key ? !choice.descending : ["score", "count"].includes(key) }) }, title),
    head: { "aria-sort": choice.sort === key && (choice.descending ? "descending" : "ascending") },
  });
  const columns = () => [
    { ...sortable("word", "word"), cell: (row) => [wordLink(row.word), row.likely_name && el("small", {}, " name?")] },
    { ...sortable("score", "score"), number: true, cell: (row) => fixed(row.score, info.corrected ? 1 : 2) },
    { ...sortable("verdict", "verdict"), cell: (row) => row.verdict && el("span", { class: `verdict ${row.verdict}` }, row.verdict) },
    { ...sortable("from", "changed_at"), cell: (row) => period(row.changed_at) },
    ...(info.corrected ? [
      { title: "trajectory", cell: (row) => spark(row.trajectory) },
      { title: "shape", cell: (row) => row.shape },
      { ...sortable("q", "q"), number: true, cell: (row) => chance(row.q) },
      { ...sortable("uses", "count"), number: true, cell: (row) => count(row.count) },
    ] : []),
  ];
  function update(changes) {
    Object.assign(choice, { offset: 0 }, changes);
    return fill(box, async () => {
      const found = await api("changes", choice);
      if (!found.total) return note("No word fits. Try fewer letters, or any verdict.");
      return [table(columns(), found.items), pager(found, (offset) => update({ offset }))];
    });
  }
  const verdicts = Object.entries(info.verdicts).map(([name, size]) =>
    el("option", { value: name, selected: name === choice.verdict }, `${name} (${count(size)})`));
  return [
    el("h2", {}, "Ranked changes"),
    el("div", { class: "controls" },
      el("label", {}, "Search ", el("input", { type: "search", value: choice.search, oninput: (event) => update({ search: event.target.value }) })),
      el("label", {}, "Verdict ", el("select", { onchange: (event) => update({ verdict: event.target.value }) }, el("option", { value: "" }, "any"), verdicts)),
      el("label", {}, el("input", { type: "checkbox", checked: choice.names, onchange: (event) => update({ names: event.target.checked }) }), " With likely names")),
    update({ offset: choice.offset }),
    el("dl", { class: "glossary" }, Object.entries(info.glossary).map(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)])),
  ];
}

function periods(info) {
  const largest = Math.max(1, ...info.periods.map((period) => period.tokens));
  const columns = [
    { title: "period", cell: (period) => period.name },
    { title: "documents", number: true, cell: (period) => count(period.documents) },
    { title: "tokens", number: true, cell: (period) => count(period.tokens) },
    { title: "size", cell: (period) => el("span", { class: "bar", style: `width: ${(6 * period.tokens) / largest}rem` }) },
  ];
  return card("Periods",
    el("div", { class: "limited", tabindex: 0 }, table(info.corrected ? columns : columns.slice(0, 1), info.periods)),
    note("Tokens are running words. Results are less sure where a period has few. ", info.period_reason));
}

export function overview(info) {
  const size = info.corrected ? `${count(info.documents)} documents and ${count(info.tokens)} tokens` : "Imported vectors";
  return [
    el("h1", {}, info.study),
    el("p", { class: "lead" }, `${size} in ${info.periods.length} periods. ${count(info.words)} words are frequent enough to follow.`),
    info.findings.map((sentence) => el("p", {}, sentence)),
    info.warnings.map((warning) => el("p", { class: "warning" }, warning)),
    info.analyzed ? ranking(info) : el("p", { class: "warning" }, "The study is not analyzed yet. Run: driftgraph analyze"),
    el("div", { class: "cards" }, periods(info), info.analyzed && info.periods.length > 2 && figure("decay")),
  ];
}
