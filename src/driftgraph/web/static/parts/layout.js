// The pieces that every page is laid out with.

import { wordAddress } from "../core/address.js";
import { el } from "../core/dom.js";
import { ownText } from "../core/study.js";
import { unflagged } from "./format.js";

export const note = (...text) => el("p", { class: "note" }, text);
export const notes = (page) => page.notes.map((text) => note(unflagged(text)));
export const lacking = (...text) => el("p", { class: "lacking" }, text);
export const warnings = (texts) => texts.map((text) => el("p", { class: "warning" }, unflagged(text)));
export const cards = (...content) => el("div", { class: "cards" }, content);
export const card = (title, ...content) => el("section", { class: "card" }, el("h3", {}, title), content);
export const heading = (title, ...lead) =>
  el("div", { class: "heading" }, el("h1", {}, title), lead.length > 0 && el("p", { class: "lead" }, lead));
export const wordLink = (word) => el("a", { href: wordAddress(word), class: "word", ...ownText() }, word);
export const chips = (links) =>
  el(
    "ul",
    { class: "chips" },
    links.map((link) => el("li", {}, link)),
  );

export const section = (title, about, ...content) =>
  el(
    "section",
    { class: "part" },
    el("div", { class: "part-title" }, el("h2", {}, title), about && note(about)),
    content,
  );

// [[label, value, meaning]]. One without a value is left out.
export const facts = (rows) =>
  el(
    "dl",
    { class: "facts" },
    rows
      .filter(([, value]) => value)
      .map(([label, value, meaning]) => el("div", { title: meaning }, el("dt", {}, label), el("dd", {}, value))),
  );

export const glossary = (terms, title = "What the columns mean") =>
  el(
    "details",
    {},
    el("summary", {}, title),
    el(
      "dl",
      { class: "glossary" },
      Object.entries(terms).map(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)]),
    ),
  );
