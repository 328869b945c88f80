// The address holds all of a page's state, so that a reload, Back and a shared link show the same thing.

import { el, fill } from "./dom.js";

export const isApp = "app" in document.body.dataset;
export const base = (isApp && location.pathname.match(/^\/studies\/[^/]+/)?.[0]) || "";
export const inStudy = !isApp || base !== "";

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}

export const withQuery = (path, values = {}) => `${path}?${query(values)}`.replace(/\?$/, "");
export const pageAddress = (path, values) => withQuery(`${base}/${path}`, values);
// In an address, "." and ".." are folders. A space after them makes no difference to a query.
export const wordAddress = (word) => pageAddress(`word/${encodeURIComponent(word.replace(/^\.\.?$/, "$& "))}`);
export const studyAddress = (name) => `/studies/${encodeURIComponent(name)}/`;

// "50%" is no valid escape, and means itself.
export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

// A name that is repeated has a list as its value.
export function valuesOf(search, prefix = "") {
  const given = new URLSearchParams(search);
  const names = [...new Set(given.keys())].filter((name) => name.startsWith(prefix));
  const value = (name) => (given.getAll(name).length > 1 ? given.getAll(name) : given.get(name));
  return Object.fromEntries(names.map((name) => [name.slice(prefix.length), value(name)]));
}

export const choices = (prefix) => valuesOf(location.search, prefix);
export const addressWith = (changes) => withQuery(location.pathname, { ...choices(), ...changes });

export function rememberScroll() {
  history.replaceState({ ...history.state, scroll: scrollY }, "");
}

export function go(address, { replace = false, state = {} } = {}) {
  rememberScroll();
  if (replace || address === location.pathname + location.search) history.replaceState(history.state, "", address);
  else history.pushState(state, "", address);
  dispatchEvent(new Event("moved"));
}

export const choose = (changes, options) => go(addressWith(changes), options);

// Have `update` called now, and again whenever one of these choices changes. A name that ends in "." is a prefix.
export function following(node, names, update) {
  let last;
  node.dataset.follows = "";
  node.follow = () => {
    const now = JSON.stringify(names.map((name) => (name.endsWith(".") ? choices(name) : choices()[name])));
    if (now === last) return;
    last = now;
    update(choices());
  };
  node.follow();
  return node;
}

// A part of a page that is made afresh when its choices change.
export const region = (names, make, box = el("div")) =>
  following(box, names, (chosen) => fill(box, () => make(chosen)));
