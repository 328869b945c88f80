// Saving files. They are fetched first, so that a failure is told in words and not saved as a file.

import { base, withQuery } from "../core/address.js";
import { el } from "../core/dom.js";
import { answer } from "../core/study.js";
import { complain, notify } from "./notices.js";

const NOTICED_AFTER = 600;
const KEPT_FOR = 60_000;

async function save(path, values, options) {
  let notice;
  const slow = setTimeout(() => (notice = notify("Preparing the file…", { lasting: true })), NOTICED_AFTER);
  try {
    const response = await answer(path, values, options);
    const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_FOR);
  } catch (error) {
    complain(error);
  } finally {
    clearTimeout(slow);
    notice?.remove();
  }
}

export function downloadLink(text, path, values = {}, { options, ...attributes } = {}) {
  function onclick(event) {
    event.preventDefault();
    save(path, values, options);
  }
  return el("a", { href: withQuery(`${base}/api/${path}`, values), download: "", onclick, ...attributes }, text);
}

export const saveAs = (formats, path, values, options) =>
  el(
    "span",
    { class: "save" },
    "Save as",
    formats.map(([format, name]) => downloadLink(name, path, { ...values, format }, { options })),
  );

const TABLE_FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
];

// Every row of a list that the service pages.
export const saveTable = (path, values, options) =>
  saveAs(TABLE_FORMATS, path, { ...values, offset: null, limit: null }, options);

// A small table that the page holds whole.
export const saveRows = (name, rows) => saveTable("table", {}, { json: { name, rows } });
