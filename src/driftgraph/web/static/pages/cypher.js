// A console for the study's graph.

import { choices, choose, following, region } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { labelled, options } from "../parts/controls.js";
import { saveTable } from "../parts/downloads.js";
import { count, spoken } from "../parts/format.js";
import { heading, note } from "../parts/layout.js";
import { foot, table } from "../parts/table.js";

export const title = "Cypher";
const PAUSE = 300;
const MOST_SAVED_ROWS = 100_000;

const short = (value) =>
  typeof value === "number" && !Number.isInteger(value)
    ? Number(Math.abs(value) < 100 ? value.toPrecision(4) : value.toFixed(2))
    : value;
const text = (value) =>
  typeof value === "object" && value !== null
    ? JSON.stringify(value, (_, each) => short(each))
    : String(short(value) ?? "");

async function result(query, word) {
  // The graph spells a word in one way, and a reader in any.
  const spelled = word && study.info.analyzed ? (await api("changes", { words: word })).items[0].word : word;
  const asked = {
    query,
    parameters: { ...(word && { word: spelled }), earlier: 0, later: study.info.periods.length - 1 },
  };
  const { columns, rows, more } = await api("cypher", {}, { json: asked });
  const shown = columns.map((name, at) => ({
    title: name,
    class: rows.some((row) => typeof row[at] === "number") ? "number" : "wraps",
    cell: (row) => text(row[at]),
  }));
  return [
    foot(
      note(more ? `Only the first ${count(rows.length)} rows are shown.` : `Rows: ${count(rows.length)}.`),
      saveTable("cypher", {}, { json: { ...asked, max_rows: MOST_SAVED_ROWS } }),
    ),
    rows.length > 0 && table("The answer", shown, rows),
  ];
}

export default async function cypher() {
  const [examples, top] = await Promise.all([api("queries"), study.info.analyzed && api("changes", { limit: 1 })]);
  const editor = el("textarea", { rows: 11, spellcheck: "false", autocapitalize: "off", maxlength: 20_000 });
  const word = el("input", { list: "suggestions", autocomplete: "off" });
  const example = el(
    "select",
    { onchange: () => example.value && keep((editor.value = examples[example.value])) },
    options([["", "choose one"], ...Object.keys(examples).map((name) => [name, spoken(name)])]),
  );
  // `run` counts the runs, and is absent while the query has changed since the last.
  const keep = (query, run = null) => choose({ query, word: word.value, run }, { replace: true });
  let waiting;

  function onsubmit(event) {
    event.preventDefault();
    clearTimeout(waiting);
    keep(editor.value, Number(choices().run ?? 0) + 1);
  }
  function typed() {
    clearTimeout(waiting);
    waiting = setTimeout(left, PAUSE);
  }
  const left = () =>
    editor.isConnected &&
    (editor.value !== choices().query || word.value !== (choices().word ?? "")) &&
    keep(editor.value);
  for (const field of [editor, word]) {
    field.addEventListener("input", typed);
    field.addEventListener("change", left);
  }
  editor.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event),
  );
  following(editor, ["query", "word"], (chosen) => {
    if (document.activeElement !== editor) editor.value = chosen.query ?? examples.changed_words;
    if (document.activeElement !== word)
      word.value = chosen.word ?? (chosen.query ? "" : (top?.items?.[0]?.word ?? ""));
  });
  const answer = el("div", { class: "answer" });
  return [
    heading("Cypher", "Ask the graph yourself. A query may only read, for up to 10 seconds."),
    el(
      "form",
      { class: "console", onsubmit },
      el("div", { class: "filters" }, labelled("Example", example), labelled("$word", word)),
      labelled(
        "Query",
        editor,
        `$study is this study, $top is 20, and $earlier and $later are the first and last periods (0 and ${study.info.periods.length - 1}).`,
      ),
      el(
        "p",
        { class: "actions" },
        el("button", { class: "primary" }, "Run"),
        el("span", { class: "note" }, "or Ctrl+Enter"),
      ),
    ),
    region(
      ["run"],
      (chosen) =>
        chosen.run && chosen.query
          ? result(chosen.query, chosen.word)
          : [...answer.children].filter((node) => !node.matches(".loading")),
      answer,
    ),
  ];
}
