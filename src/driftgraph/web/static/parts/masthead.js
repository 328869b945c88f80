// The bar above every page.

import { go, inStudy, isApp, pageAddress, wordAddress } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { study } from "../core/study.js";

const VIEWS = [
  { path: "", name: "Findings" },
  { path: "concordance", name: "Concordance", needsTexts: true },
  { path: "collocates", name: "Collocates", needsTexts: true },
  { path: "trends", name: "Trends", needsTexts: true },
  { path: "groups", name: "Groups", needsTexts: true },
  { path: "axes", name: "Axes", needsTexts: true },
  { path: "compare", name: "Compare" },
  { path: "cypher", name: "Cypher" },
  { path: "about", name: "The study" },
];
const header = document.querySelector("#masthead");
let builtFor;

function skip(event) {
  event.preventDefault();
  document.querySelector("#page").focus();
}

function lookUp(event) {
  event.preventDefault();
  const { word } = event.target.elements;
  if (word.value.trim()) go(wordAddress(word.value.trim()));
  event.target.reset();
  word.blur();
}

function build(info) {
  const views = VIEWS.filter((view) => info?.has_texts || !view.needsTexts);
  put(
    header,
    el("a", { class: "skip", href: "#page", onclick: skip }, "Skip to the content"),
    el(
      "div",
      { class: "bar" },
      el(
        "a",
        { class: "brand", href: "/", title: isApp && "All studies" },
        el("img", { src: "/static/icon.svg", alt: "" }),
        el("span", {}, "driftgraph"),
      ),
      info && el("a", { class: "study-name", href: pageAddress("") }, info.name),
      info &&
        el(
          "form",
          { role: "search", onsubmit: lookUp },
          el("input", {
            name: "word",
            list: "suggestions",
            "aria-label": "Go to a word",
            placeholder: "Look up a word or phrase",
            autocomplete: "off",
            required: true,
          }),
          el("button", {}, "Go"),
        ),
    ),
    info &&
      el(
        "nav",
        { "aria-label": "Views" },
        views.map(({ path, name }) => el("a", { href: pageAddress(path), "data-path": path }, name)),
      ),
  );
}

export function masthead(current) {
  const wanted = inStudy && study.info ? study.info.has_texts : null;
  if (wanted !== builtFor) build(study.info);
  builtFor = wanted;
  for (const link of header.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.path === current ? "page" : null;
    if (link.ariaCurrent) link.parentElement.scrollLeft = link.offsetLeft - 80;
  }
}
