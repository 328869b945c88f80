// A word that has no story: its sentences if it has any, and else the words that may have been meant.

import { pageAddress } from "../core/address.js";
import { el } from "../core/dom.js";
import { api, study } from "../core/study.js";
import { count, counted } from "../parts/format.js";
import { chips, heading, wordLink } from "../parts/layout.js";
import { quotes } from "../parts/quotes.js";
import { foot } from "../parts/table.js";

export async function unknownWord(word, error) {
  const [uses, alike] = await Promise.all([
    study.info.has_texts && api("concordance", { word, limit: 10 }).catch(() => null),
    api("suggestions", { typed: word.slice(0, 300) }).catch(() => []),
  ]);
  if (uses?.total) {
    return [
      heading(word, `“${word}” is used ${counted(uses.total, "time")}. `, error.message),
      el(
        "div",
        { class: "card" },
        quotes(uses.items),
        foot(el("a", { href: pageAddress("concordance", { word }) }, "Open in the concordance")),
      ),
    ];
  }
  // The service's own suggestions are left out, since they follow as links.
  const isPlainlyAbsent = error.status === 404 && error.message.includes("is not in the study.");
  return [
    heading(
      word,
      el("span", { role: "alert" }, isPlainlyAbsent ? `“${word}” does not occur in this study.` : error.message),
    ),
    alike.length > 0 &&
      el(
        "section",
        { class: "card" },
        el("h2", {}, "Did you mean"),
        chips(alike.map((each) => [wordLink(each.word), each.count && el("small", {}, ` ${count(each.count)}`)])),
      ),
  ];
}
