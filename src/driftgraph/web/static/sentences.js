import { api, el, fill, note, pager, quotes, wordPath } from "./parts.js";

const dialog = document.querySelector("#sentences");
dialog.addEventListener("click", (event) => event.clientX < dialog.offsetLeft && event.target === dialog && dialog.close());

function list(values, limit, none) {
  const box = el("div");
  const load = (offset) => fill(box, async () => {
    const found = await api("concordance", { ...values, offset, limit });
    return found.total ? [quotes(found.items), pager(found, load)] : note(none);
  });
  return load(0);
}

// A neighbor is used like the word, and need never stand beside it. So its own sentences are shown too.
export function showSentences(choice) {
  if (!choice) return dialog.close();
  const { word, period, sense, neighbor } = choice;
  const near = choice.near ?? neighbor;
  const title = [`“${word}”`, near && `with “${near}”`, sense && `as “${sense}”`, period && `in ${period}`];
  dialog.replaceChildren(el("div", {},
    el("div", { class: "controls" },
      el("h2", {}, title.filter(Boolean).join(" ")),
      el("button", { onclick: () => dialog.close() }, "Close")),
    list({ word, period, sense, near }, neighbor ? 5 : 15, near ? "No sentence holds both words." : "There is no such sentence."),
    neighbor && [
      el("h3", {}, "Uses of ", el("a", { href: wordPath(neighbor) }, neighbor)),
      list({ word: neighbor, period }, 5, "There is no such sentence."),
    ]));
  if (!dialog.open) dialog.showModal();
}
