// Charts. The service draws them for the width that they have here, so their text is the same size on any screen.

import { valuesOf } from "../core/address.js";
import { el, fill } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { saveAs } from "./downloads.js";
import { described, opening } from "./panel.js";

const FORMATS = [
  ["svg", "SVG"],
  ["pdf", "PDF"],
  ["png", "PNG"],
];
const [NARROWEST, WIDEST, STEP] = [280, 1600, 20];
const PAUSE = 200;
const lanes = [Promise.resolve(), Promise.resolve()];

// The service draws one at a time, so those at the top of a page are asked for first. With two under way,
// it draws the next while the last is put on the page.
function inTurn(work) {
  const result = lanes
    .shift()
    .then(() => new Promise((resume) => setTimeout(resume)))
    .then(work);
  lanes.push(result.catch(() => {}));
  return result;
}

function roomIn(box) {
  const { paddingLeft, paddingRight } = getComputedStyle(box);
  const room = box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  return Math.min(Math.max(STEP * Math.round(room / STEP), NARROWEST), WIDEST);
}

// A link's address says which sentences it stands for. Of two for the same, the keyboard meets only the one with text.
function linkUp(picture, about) {
  const links = [...picture.querySelectorAll("a")];
  const address = (link) => link.getAttribute("xlink:href");
  const named = new Set(links.filter((link) => link.querySelector("text")).map(address));
  for (const link of links) {
    const [own, isTwin] = [valuesOf(address(link)), named.has(address(link)) && !link.querySelector("text")];
    const { href, onclick } = opening({ ...about, ...own });
    ["xlink:href", "target"].forEach((name) => link.removeAttribute(name));
    if (!study.info.has_texts) continue;
    if (own.place) {
      link.dataset.place = own.place;
      continue;
    }
    link.addEventListener("click", onclick);
    if (isTwin) link.classList.add("twin");
    else
      Object.entries({
        href,
        "aria-label": `Sentences: ${described({ ...about, near: own.neighbor, ...own })}`,
      }).forEach((pair) => link.setAttribute(...pair));
  }
}

function pictureOf({ title, svg }, about) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  for (const node of picture.querySelectorAll("metadata, style")) node.remove();
  for (const group of picture.querySelectorAll("g[id]")) group.removeAttribute("id");
  linkUp(picture, about);
  picture.setAttribute("role", picture.querySelector("a[href]") ? "group" : "img");
  picture.setAttribute("aria-label", title);
  return picture;
}

// `about` is added to the choice of each link to sentences. `title` stands above a chart that cannot be drawn.
export function figure(name, values = {}, { about = { word: values.word }, title, drawn } = {}) {
  const box = el("figure", { class: "card chart" });
  let width, resizing;
  const draw = () =>
    fill(box, () =>
      inTurn(async () => {
        width = 0; // one that is not on the page yet is drawn when it gets there
        if (!box.isConnected) return null;
        width = roomIn(box);
        try {
          const found = await api(`figures/${name}`, { ...values, width });
          const picture = pictureOf(found, about);
          drawn?.(picture);
          return [
            el("h3", {}, found.title),
            picture,
            el("figcaption", {}, found.caption, " ", saveAs(FORMATS, `figures/${name}`, values)),
          ];
        } catch (error) {
          if (error.status !== 400) throw error;
          return [title && el("h3", {}, title), el("p", { class: "lacking" }, error.message)];
        }
      }),
    );
  new ResizeObserver(() => {
    clearTimeout(resizing);
    resizing = setTimeout(
      () => box.isConnected && Math.abs(roomIn(box) - width) > 2 * STEP && draw(),
      width ? PAUSE : 0,
    );
  }).observe(box);
  return draw();
}
