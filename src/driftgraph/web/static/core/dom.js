// Making elements. Text from a study only ever becomes text nodes.

const SVG_TAGS = ["svg", "polyline", "circle", "line"];
const shown = (children) =>
  [children].flat(Infinity).filter((child) => child != null && child !== false && child !== "");

export function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...shown(children));
  return node;
}

// Whatever had the focus keeps it, if its successor has the same `data-key`.
export function put(box, ...children) {
  const key = box.contains(document.activeElement) && document.activeElement.dataset.key;
  box.replaceChildren(...shown(children));
  if (key) box.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return box;
}

const filling = new Set();

// When everything that is loading has arrived, and all that it set off.
export async function settled() {
  while (filling.size) await Promise.all(filling);
}

// A question that the study cannot answer is no failure, and trying again would not help.
export function problem(error, again) {
  if (error.status === 400 || error.status === 404) return el("p", { class: "lacking", role: "status" }, error.message);
  return el(
    "div",
    { class: "error", role: "alert" },
    el("p", {}, error.message),
    again && el("button", { onclick: again }, "Try again"),
  );
}

// Put what `make` gives into `box`, with a loading and an error state. A later call wins over a slower earlier one.
export function fill(box, make) {
  const turn = (box.turn = Symbol());
  box.setAttribute("aria-busy", "true");
  if (!box.firstChild) box.append(el("p", { class: "loading" }, "Loading…"));
  const work = (async () => make())()
    .catch((error) => problem(error, () => fill(box, make)))
    .then((content) => {
      filling.delete(work);
      if (box.turn !== turn) return;
      put(box, content);
      box.removeAttribute("aria-busy");
    });
  filling.add(work);
  return box;
}
