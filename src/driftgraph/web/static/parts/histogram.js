// How much text each period has.

import { el } from "../core/dom.js";
import { count, counted, year } from "./format.js";

const MOST_NAMED = 8;

export function histogram(periods, { named = true } = {}) {
  const largest = Math.max(1, ...periods.map(({ tokens }) => tokens));
  const every = Math.ceil(periods.length / MOST_NAMED);
  const said = ({ name, documents, tokens }) => `${name}: ${counted(documents, "text")}, ${count(tokens)} words`;
  return el(
    "div",
    {
      class: named ? "histogram" : "histogram small",
      role: "img",
      "aria-label": `Text in each period. ${periods.map(said).join("; ")}`,
    },
    periods.map((period, at) =>
      el(
        "div",
        { title: said(period) },
        el("i", { style: `height: ${(100 * period.tokens) / largest}%` }),
        named && at % every === 0 && el("span", {}, year(period.start)),
      ),
    ),
  );
}
