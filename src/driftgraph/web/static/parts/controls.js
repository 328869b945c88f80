// Fields whose values live in the address.

import { choices, choose, following } from "../core/address.js";
import { el, put } from "../core/dom.js";

const PAUSE = 150;
let fields = 0;

// A new choice starts again at the first page.
const pick = (changes, options) => choose({ offset: null, ...changes }, options);

export function labelled(label, control, hint) {
  control.id ||= `field-${++fields}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return el(
    "div",
    { class: "field" },
    el("label", { for: control.id }, label),
    control,
    hint && el("small", { id: `${control.id}-hint` }, hint),
  );
}

// An option is a value, or [value, label].
export const options = (given) =>
  given.map((option) => el("option", { value: [option].flat()[0] }, [option].flat().at(-1)));

// `resets` names the choices that make no sense once this one has changed.
export function select(label, name, given, { resets = [], fallback } = {}) {
  const cleared = Object.fromEntries(resets.map((other) => [other, null]));
  const control = el(
    "select",
    { name, "data-key": name, onchange: () => pick({ ...cleared, [name]: control.value }) },
    options(given),
  );
  following(control, [name], (chosen) => (control.value = chosen[name] ?? fallback ?? control.options[0]?.value));
  return labelled(label, control);
}

// It takes effect as one types.
export function search(label, name, placeholder) {
  let waiting;
  const control = el("input", { type: "search", placeholder, autocomplete: "off", maxlength: 300 });
  control.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => control.isConnected && pick({ [name]: control.value }, { replace: true }), PAUSE);
  });
  following(control, [name], (chosen) => (control.value = chosen[name] ?? ""));
  return labelled(label, control);
}

// It takes effect when its form is sent. It has no `maxlength`, which would cut a pasted query in silence.
export function textField(label, name, attributes = {}, hint = null) {
  const control = el("input", { name, list: "suggestions", autocomplete: "off", required: true, ...attributes });
  following(control, [name], (chosen) => (control.value = chosen[name] ?? ""));
  return labelled(label, control, hint);
}

export function question(action, ...content) {
  function ask(event) {
    event.preventDefault();
    pick(
      Object.fromEntries(
        [...event.target.querySelectorAll("input[name]")].map(({ name, value }) => [name, value.trim()]),
      ),
    );
  }
  return el("form", { class: "question", onsubmit: ask }, content, el("button", { class: "primary" }, action));
}

// One of a few, as a row of buttons. An option is {value, label, count?}, and the first is the default.
export function tabs(label, name, given) {
  const row = el("div", { class: "tabs", role: "group", "aria-label": label });
  return following(row, [name], () =>
    put(
      row,
      given.map(({ value, label: text, count }) =>
        el(
          "button",
          {
            type: "button",
            "data-key": `${name}-${value}`,
            "aria-pressed": String(value === (choices()[name] ?? given[0].value)),
            onclick: () => pick({ [name]: value }),
          },
          text,
          count != null && el("span", { class: "count" }, ` ${count.toLocaleString("en")}`),
        ),
      ),
    ),
  );
}
