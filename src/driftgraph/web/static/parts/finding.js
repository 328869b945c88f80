// The parts of a finding, the same in the ranking and on a word's page.

import { el } from "../core/dom.js";
import { ownText, study } from "../core/study.js";
import { spoken } from "./format.js";

export const KINDS = {
  sense: { label: "Senses", meaning: "The word is used for something else." },
  topic: { label: "Topics", meaning: "The same sense, on another subject." },
  phrase: { label: "Phrases", meaning: "One slogan or fixed term came or went." },
  name: { label: "Names", meaning: "The word became a name, or ceased to be one." },
  formula: { label: "Formulae", meaning: "A speaker’s label, a heading or a letterhead." },
  misreading: { label: "Misreadings", meaning: "A scanning error, or a fragment of another word." },
};
const [WIDTH, HEIGHT, EDGE] = [120, 34, 4];

export const kindBadge = (kind) =>
  kind && el("span", { class: `kind kind-${kind}`, title: KINDS[kind]?.meaning }, kind);
export const verdictBadge = (verdict, text = verdict) =>
  verdict && el("span", { class: `verdict verdict-${verdict}` }, text === verdict ? spoken(verdict) : text);

export function shift({ old_use: before, new_use: after }) {
  if (!before && !after) return null;
  const side = (name, words) => el("span", { class: name, ...ownText() }, words || "…");
  return el(
    "span",
    { class: "shift" },
    side("old", before),
    el("span", { class: "arrow", role: "img", "aria-label": "became" }, " → "),
    side("new", after),
  );
}

export const hasMoved = ({ verdict, kind }) => Boolean(kind) || !["stable", "too-little-data", null].includes(verdict);

// Each period's place between the old use and the new, in the colors of before and after.
export function spark({ trajectory, changed_at: changedAt }) {
  const known = (trajectory ?? []).flatMap((y, at) => (y == null ? [] : [{ at, y }]));
  if (known.length < 2) return null;
  const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...known.map(({ y }) => y)));
  const points = known.map(({ at, y }) => ({
    x: EDGE + ((WIDTH - 2 * EDGE) * at) / (trajectory.length - 1),
    y: HEIGHT - EDGE - ((HEIGHT - 2 * EDGE) * (y - low)) / (high - low || 1),
    side: (study.info.periods[at].start + study.info.periods[at].end) / 2 < changedAt ? "old" : "new",
  }));
  return el(
    "svg",
    { class: "spark", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    el("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
    points.map(({ x, y, side }) => el("circle", { cx: x, cy: y, r: points.length > 20 ? 1.5 : 2.6, class: side })),
  );
}
