// Words of the study that fit what is being typed, for every field with list="suggestions".

import { el, put } from "../core/dom.js";
import { api } from "../core/study.js";

const PAUSE = 120;

export function suggestWords() {
  let waiting;
  document.addEventListener("input", ({ target }) => {
    const { list } = target; // now, since the field may have left the page when the answer comes
    if (list?.id !== "suggestions") return;
    clearTimeout(waiting);
    waiting = setTimeout(async () => {
      const typed = target.value;
      const found = typed.trim() ? await api("suggestions", { typed }).catch(() => []) : [];
      if (target.value === typed)
        put(
          list,
          found.map(({ word }) => el("option", { value: word })),
        );
    }, PAUSE);
  });
}
