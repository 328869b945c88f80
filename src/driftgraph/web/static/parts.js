// What the views are built from. Text from a study only ever becomes text nodes.

export function el(tag, attributes = {}, ...children) {
  const svg = ["svg", "polyline"].includes(tag);
  const node = svg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(3).filter((child) => child != null && child !== false));
  return node;
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, v]) => v != null && v !== ""));

export async function api(path, values = {}, body = undefined) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}?${query(values)}`, post).catch(() => {
    throw new Error("The service does not answer. Is `driftgraph serve` still running?");
  });
  const answer = await response.json().catch(() => ({ detail: `The service failed (${response.status}).` }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Put what `make` gives into `box`, with a loading and an error state. A later call wins over a slower earlier one.
export function fill(box, make) {
  const turn = (box.turn = Symbol());
  box.setAttribute("aria-busy", "true");
  if (!box.firstChild) box.append(el("p", { class: "loading", role: "status" }, "Loading…"));
  const failed = (error) => [
    el("p", { class: "error", role: "alert" }, error.message),
    el("button", { onclick: () => fill(box, make) }, "Try again"),
  ];
  make().catch(failed).then((content) => {
    if (box.turn !== turn) return;
    const focused = box.contains(document.activeElement) && document.activeElement.dataset.key;
    box.replaceChildren(...el("div", {}, content).childNodes);
    box.removeAttribute("aria-busy");
    if (focused) box.querySelector(`[data-key="${focused}"]`)?.focus();
  });
  return box;
}

export const count = (value) => value?.toLocaleString("en") ?? "";
export const fixed = (value, digits = 2) => value?.toFixed(digits) ?? "";
export const chance = (value) => (value != null && value < 0.001 ? "<0.001" : fixed(value, 3));
export const note = (...text) => el("p", { class: "note" }, text);
export const card = (title, ...content) => el("section", { class: "card" }, el("h3", {}, title), content);
export const wordPath = (word) => `/word/${encodeURIComponent(word)}`;
export const wordLink = (word) => el("a", { href: wordPath(word) }, word);
export const sentencesLink = (text, choice) => el("a", { href: `?${query(choice)}`, "data-sentences": "" }, text);
export const listed = (items) => items.map((item, at) => (at ? [", ", item] : item));

// A column is {title, cell(row), number?, head?}.
export function table(columns, rows) {
  const kind = (column) => ({ class: column.number && "number" });
  const head = columns.map((column) => el("th", { scope: "col", ...kind(column), ...column.head }, column.title));
  const body = rows.map((row) => el("tr", {}, columns.map((column) => el("td", kind(column), column.cell(row)))));
  return el("div", { class: "scroll" }, el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)));
}

export function pager({ total, offset, limit }, go) {
  const button = (text, to, disabled) => el("button", { "data-key": text, disabled, onclick: () => go(to) }, text);
  const place = `${count(offset + 1)} to ${count(Math.min(offset + limit, total))} of ${count(total)}`;
  return el("div", { class: "controls" },
    total > limit && [button("Previous", Math.max(offset - limit, 0), !offset), button("Next", offset + limit, offset + limit >= total)],
    el("span", { class: "note", role: "status" }, place));
}

export const quotes = (rows) => el("ul", { class: "quotes" }, rows.map((row) =>
  el("li", {}, el("time", {}, row.date),
    el("span", {}, row.left, el("mark", {}, row.target), row.right, " ", el("cite", {}, row.citation)))));

export async function drawing(name, values) {
  const { title, caption, svg } = await api(`figures/${name}`, values);
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  picture.querySelector("metadata")?.remove();
  picture.setAttribute("aria-label", title);
  for (const link of picture.querySelectorAll("a")) {
    const href = link.getAttribute("xlink:href");
    const label = `Sentences: ${[...new URLSearchParams(href).values()].join(", ")}`;
    Object.entries({ href, "data-sentences": "", "aria-label": label }).forEach((pair) => link.setAttribute(...pair));
  }
  const files = ["svg", "pdf", "png"].map((format) =>
    el("a", { href: `/api/figures/${name}?${query({ ...values, format })}`, download: `${name}.${format}` }, format.toUpperCase()));
  return [el("h3", {}, title), picture, el("figcaption", {}, caption, " Save as ", listed(files), ".")];
}

export const figure = (name, values = {}) => fill(el("figure", { class: "card" }), () => drawing(name, values));
