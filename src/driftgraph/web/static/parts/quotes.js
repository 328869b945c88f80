// Sentences from the texts, and the wider passage around each.

import { el, fill } from "../core/dom.js";
import { api, ownText, study } from "../core/study.js";

const REACHES = [120, 500, 2000];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const literal = (text) => text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");

// The text, with each of these words marked where it stands by itself.
export function marking(text, given = []) {
  // Without spaces, a particle cannot be told from a syllable of another word. It is marked only if asked for alone.
  const words = given.length > 1 ? given.filter((word) => !/^\p{sc=Hiragana}$/u.test(word)) : given;
  if (!words.length) return text;
  const patterns = words.map((word) =>
    UNSPACED.test(word) ? literal(word) : `(?<![\\p{L}\\p{M}])${literal(word)}(?![\\p{L}\\p{M}])`,
  );
  return text
    .split(new RegExp(`(${patterns.join("|")})`, "iu"))
    .map((part, at) => (at % 2 ? el("mark", { class: "second" }, part) : part));
}

export const sentence = (row, also = row.also) => [
  marking(row.left, also),
  el("mark", {}, row.target),
  marking(row.right, also),
];

// Lines that were only wrapped are joined, and paragraphs stay apart.
const flowing = (text) => text.replace(/\s+/g, (gap) => (gap.split("\n").length > 2 ? "\n\n" : " "));

export function passage(place, target = null, also = [], step = 0, box = el("div", { class: "passage" })) {
  return fill(box, async () => {
    const found = await api("passage", { place, target, reach: REACHES[step] });
    const after = flowing(found.after);
    const [marked] = after.match(new RegExp(`^${literal(found.target).replaceAll(" ", "\\s+")}`, "u")) ?? [""];
    const fields = Object.entries({ date: found.date, ...found.metadata });
    const canGrow = step + 1 < REACHES.length && !(found.starts_text && found.ends_text);
    return [
      el(
        "blockquote",
        ownText(),
        !found.starts_text && "… ",
        sentence({ left: flowing(found.before), target: marked, right: after.slice(marked.length) }, also),
        !found.ends_text && " …",
      ),
      el(
        "dl",
        { class: "fields" },
        fields.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))),
      ),
      canGrow &&
        el("button", { "data-key": "more", onclick: () => passage(place, target, also, step + 1, box) }, "Read more"),
    ];
  });
}

// A button that shows or hides the passage. `insert` puts it on the page, and gives what to take away again.
export function passageButton(row, content, insert, also = row.also) {
  let shown = null;
  function onclick() {
    shown?.remove();
    shown = shown ? null : insert(passage(row.place, row.target, also));
    button.ariaExpanded = String(Boolean(shown));
  }
  const button = el(
    "button",
    { class: "quiet", "aria-expanded": "false", title: "The wider passage", onclick },
    content,
  );
  return button;
}

// With the text's author or outlet, if the study counts by those and the citation lacks it.
export function citation({ citation: given, metadata }) {
  const unit = metadata[study.info.unit];
  return unit && !given.includes(unit) ? `${unit}, ${given}` : given;
}

function quote(row, also) {
  const text = el("div", {}, el("span", ownText(), sentence(row, also)), " ");
  const source = el("cite", {}, citation(row));
  text.append(row.place == null ? source : passageButton(row, source, (shown) => text.appendChild(shown), also));
  return el("li", {}, el("time", {}, row.date), text);
}

export const quotes = (rows, also) =>
  el(
    "ul",
    { class: "quotes" },
    rows.map((row) => quote(row, also)),
  );
