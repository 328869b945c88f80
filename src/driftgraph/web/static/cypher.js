import { api, count, el, fill, note, table } from "./parts.js";

const text = (value) => (typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? ""));

export async function cypher(info) {
  const [examples, top] = await Promise.all([api("queries"), info.analyzed && api("changes", { limit: 1 })]);
  const editor = el("textarea", { rows: 12, spellcheck: "false", "aria-label": "Query" }, examples.changed_words);
  const word = el("input", { value: top ? top.items[0].word : "", list: "suggestions", autocomplete: "off" });
  const answer = el("div", { class: "answer" });
  const last = info.periods.length - 1;

  function run(event) {
    event.preventDefault();
    fill(answer, async () => {
      const { columns, rows, more } = await api("cypher", {}, { query: editor.value, parameters: { word: word.value, earlier: 0, later: last } });
      const size = more ? `Only the first ${count(rows.length)} rows are shown.` : `Rows: ${count(rows.length)}.`;
      const shown = columns.map((title, at) => ({ title, number: typeof rows[0]?.[at] === "number", cell: (row) => text(row[at]) }));
      return [note(size), rows.length > 0 && table(shown, rows)];
    });
  }
  editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(event));
  const options = Object.keys(examples).map((name) => el("option", { value: name }, name.replaceAll("_", " ")));
  return [
    el("h1", {}, "Cypher"),
    note(`Ask the graph yourself. A query may only read, for up to 10 seconds. $study is this study, $top is 20, and $earlier and $later are the first and last periods (0 and ${last}).`),
    el("form", { onsubmit: run },
      el("label", {}, "Example ", el("select", { onchange: (event) => (editor.value = examples[event.target.value]) }, options)),
      el("label", {}, "$word ", word),
      editor,
      el("button", { class: "primary" }, "Run"),
      el("span", { class: "note" }, "or Ctrl+Enter")),
    answer,
  ];
}
