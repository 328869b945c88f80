// Addresses -> views. A word's sentences open beside its page, at an address of their own.

import { compare } from "./compare.js";
import { cypher } from "./cypher.js";
import { overview } from "./overview.js";
import { api, el, fill, wordPath } from "./parts.js";
import { showSentences } from "./sentences.js";
import { wordPage } from "./word.js";

const page = document.querySelector("#page");
const pathWord = () => (location.pathname.startsWith("/word/") ? decodeURIComponent(location.pathname.slice(6)) : null);

function route() {
  const word = pathWord();
  const choice = Object.fromEntries(new URLSearchParams(location.search));
  const view = word ? wordPage : ({ "/compare": compare, "/cypher": cypher }[location.pathname] ?? overview);
  document.title = `${word ?? (location.pathname.slice(1) || "overview")} · driftgraph`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  page.replaceChildren();
  fill(page, async () => view(await api("info"), word ?? choice));
  showSentences(word && location.search ? { word, ...choice } : null);
}

function go(address) {
  history.pushState(null, "", address);
  route();
  scrollTo(0, 0);
  page.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || link.matches("[download], .skip") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const href = link.getAttribute("href");
  if (!link.hasAttribute("data-sentences")) return go(href);
  const here = new URLSearchParams(location.search);
  const about = pathWord() ? { word: pathWord() } : { word: here.get("word"), near: here.get("other") };
  if (pathWord()) history.replaceState(null, "", href);
  showSentences({ ...about, ...Object.fromEntries(new URLSearchParams(href)) });
});

document.addEventListener("submit", (event) => {
  const values = new URLSearchParams(new FormData(event.target));
  if (event.defaultPrevented) return;
  event.preventDefault();
  go(event.target.id === "find" ? wordPath(values.get("word").trim()) : `${location.pathname}?${values}`);
});

document.addEventListener("input", async ({ target }) => {
  const { list } = target;
  if (!list) return;
  const found = await api("changes", { search: target.value, sort: "count", limit: 8 }).catch(() => ({ items: [] }));
  list.replaceChildren(...found.items.map(({ word }) => el("option", { value: word })));
});

document.querySelector("#sentences").addEventListener("close", () => {
  if (pathWord()) history.replaceState(null, "", location.pathname);
});
addEventListener("popstate", () => location.hash || route());
route();
