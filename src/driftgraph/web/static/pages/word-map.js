// The map of a word's uses. Pointing at a use, or walking the map with the arrow keys, shows its sentence.

import { region } from "../core/address.js";
import { el, fill } from "../core/dom.js";
import { api, ownText } from "../core/study.js";
import { tabs } from "../parts/controls.js";
import { figure } from "../parts/figure.js";
import { note } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { citation, sentence } from "../parts/quotes.js";

const PAUSE = 40;
const REACH = 28; // pixels from the pointer
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function middle(point) {
  const { x, y, width, height } = point.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function reader(word) {
  const text = el("div", { "aria-live": "polite" });
  const box = el(
    "div",
    { class: "card map-reader" },
    text,
    note("Point at a use to read its sentence, and click to hold it."),
  );
  let [chosen, waiting] = [];
  function show(point) {
    if (point === chosen) return;
    chosen?.classList.remove("chosen");
    (chosen = point).classList.add("chosen");
    clearTimeout(waiting);
    waiting = setTimeout(
      () =>
        fill(text, async () => {
          const { place } = point.dataset;
          const row = await api("passage", { place, target: word, reach: 0 });
          return [
            el("p", { class: "eyebrow" }, row.date),
            el("blockquote", ownText(), sentence(row)),
            el("p", {}, el("cite", {}, citation(row))),
            sentencesLink("The wider passage", { word, place }),
          ];
        }),
      PAUSE,
    );
  }
  return { box, show, chosen: () => chosen };
}

function explore(picture, { show, chosen }) {
  const points = [...picture.querySelectorAll("[data-place]")];
  let isHeld = false;
  function nearest({ clientX, clientY }) {
    const distances = points.map(middle).map(({ x, y }) => Math.hypot(x - clientX, y - clientY));
    const least = Math.min(...distances);
    return least <= REACH ? points[distances.indexOf(least)] : null;
  }
  picture.addEventListener("pointermove", (event) => {
    const point = !isHeld && nearest(event);
    if (point) show(point);
  });
  picture.addEventListener("click", (event) => {
    const point = nearest(event);
    isHeld = Boolean(point) && !(isHeld && point === chosen());
    if (point) show(point);
  });
  picture.addEventListener("keydown", (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const leftToRight = points.toSorted((one, other) => middle(one).x - middle(other).x);
    show(leftToRight.at((leftToRight.indexOf(chosen()) + STEPS[event.key]) % points.length));
  });
  show(points.reduce((latest, point) => (Number(point.dataset.place) > Number(latest.dataset.place) ? point : latest)));
  picture.setAttribute("tabindex", 0);
  picture.setAttribute("aria-label", "Map of uses. The arrow keys go from use to use.");
}

export function mapOfUses({ word, senses }) {
  const sentences = reader(word);
  const colors = [
    { value: "", label: "Color by period" },
    { value: "sense", label: "Color by sense" },
  ];
  const draw = ({ color }) =>
    figure(
      "map",
      { word, by: senses.length ? color : null },
      { title: "Map of uses", drawn: (picture) => explore(picture, sentences) },
    );
  return [
    senses.length > 1 && tabs("Colors of the map", "color", colors),
    el("div", { class: "map" }, region(["color"], draw), sentences.box),
  ];
}
