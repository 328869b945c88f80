// Tables, with their sorting and paging.

import { choose } from "../core/address.js";
import { el } from "../core/dom.js";
import { saveTable } from "./downloads.js";
import { count } from "./format.js";

// A column is {title, cell(row, index), class?, head?, about?}, or false. The class `number` aligns to the right.
export function table(label, given, rows, attributes = {}) {
  const columns = given.filter(Boolean);
  const head = columns.map((column) =>
    el("th", { scope: "col", class: column.class, title: column.about, ...column.head }, column.title),
  );
  const body = rows.map((row, at) =>
    el(
      "tr",
      {},
      columns.map((column) => el("td", { class: column.class }, column.cell(row, at))),
    ),
  );
  return el(
    "div",
    { class: "scroll", role: "region", "aria-label": label, tabindex: 0 },
    el("table", attributes, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)),
  );
}

// A column's heading that sorts by `key`. `order` is {sort, descending}, as it is now.
export function sorting(title, key, order, firstDescending = false) {
  const isCurrent = order.sort === key;
  const onclick = () =>
    choose({ sort: key, descending: isCurrent ? !order.descending : firstDescending, offset: null });
  return {
    title: el("button", { "data-key": `sort-${key}`, onclick }, title),
    head: { "aria-sort": isCurrent && (order.descending ? "descending" : "ascending") },
  };
}

// The next page is read from its top.
export function pager({ total, offset, limit }, turn = (to) => choose({ offset: to || null })) {
  function button(text, to, disabled) {
    function onclick({ target }) {
      const list = target.closest("[data-follows]");
      if (list?.getBoundingClientRect().top < 0) list.scrollIntoView();
      turn(to);
    }
    return el("button", { "data-key": text, disabled, onclick }, text);
  }
  const place =
    offset < total
      ? `${count(offset + 1)} to ${count(Math.min(offset + limit, total))} of ${count(total)}`
      : `${count(total)} in all`;
  return el(
    "span",
    { class: "pager" },
    (total > limit || offset > 0) && [
      button("Previous", Math.max(Math.min(offset, total) - limit, 0), !offset),
      button("Next", offset + limit, offset + limit >= total),
    ],
    el("span", { class: "note", role: "status" }, place),
  );
}

export const foot = (...content) => el("div", { class: "foot" }, content);
export const pagedFoot = (page, path, values) => foot(pager(page), saveTable(path, values));

// A number beside a bar of its size.
export const gauge = (text, share) =>
  el(
    "span",
    { class: "gauge" },
    text,
    el("span", { "aria-hidden": "true" }, el("i", { style: `width: ${100 * Math.min(Math.max(share || 0, 0), 1)}%` })),
  );
