// Short messages at the foot of the window.

import { el } from "../core/dom.js";

const tray = document.querySelector("#notices");
const SHOWN_FOR = 9000;

// A `lasting` notice stays until it is dismissed or removed.
export function notify(content, { lasting = false, failed = false } = {}) {
  const dismiss = el("button", { class: "quiet", "aria-label": "Dismiss", onclick: () => notice.remove() }, "×");
  const notice = el("div", { class: failed ? "notice failed" : "notice" }, el("div", {}, content), dismiss);
  [...tray.children].find((other) => other.textContent === notice.textContent)?.remove();
  tray.append(notice);
  // Shown afresh, it lies above a dialog that has opened since.
  tray.togglePopover?.(false);
  tray.togglePopover?.(true);
  if (!lasting && !failed) setTimeout(() => notice.remove(), SHOWN_FOR);
  return notice;
}

export const complain = (error) => notify(error.message, { failed: true });
