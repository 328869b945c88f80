// Taking files from a drop or a file dialog, and sending them to a draft.

import { el, put } from "../core/dom.js";
import { appApi } from "../core/http.js";
import { count, counted, size } from "../parts/format.js";

const AT_ONCE = 4;
const isHidden = (path) =>
  path.split("/").some((part) => part.startsWith(".") || part.startsWith("~$") || part === "__MACOSX");
// A Mac or Linux allows letters in a name that Windows does not.
const portable = (path) => path.split("/").map((part) => part.replace(/[\p{Cc}<>:"\\|?*]|^ |[. ]$/gu, "_"));
export const filePath = (draft, path) => `drafts/${draft}/files/${portable(path).map(encodeURIComponent).join("/")}`;

async function filesBelow(entry) {
  if (entry.isFile)
    return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const [reader, entries] = [entry.createReader(), []];
  // A folder is read some entries at a time.
  for (let more; (more = await new Promise((...ends) => reader.readEntries(...ends))).length;) entries.push(...more);
  return (await Promise.all(entries.map(filesBelow))).flat();
}

const chosen = (files) => [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesBelow))).flat() : chosen(files);
}

async function send(files, draft, report) {
  const waiting = files.toReversed();
  let sent = 0;
  async function sender() {
    for (let next; (next = waiting.pop());) {
      await appApi(filePath(draft, next.path), { method: "PUT", body: next.file }).catch((error) => {
        waiting.length = 0;
        throw error;
      });
      report((sent += next.file.size));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
}

// `draft` is the one to add to, if there is one yet. `received` is called with its name.
export function dropZone({ limits, draft, received, compact = false }, ...extra) {
  const status = el("div", { role: "status" });
  async function take(finding) {
    try {
      const files = (await finding).filter(({ path }) => !isHidden(path));
      const total = files.reduce((sum, { file }) => sum + file.size, 0);
      if (!files.length) throw new Error("There are no files in that. Drop a spreadsheet, or a folder of texts.");
      if (files.length > limits.files || total > limits.bytes) {
        throw new Error(
          `That is ${counted(files.length, "file")} and ${size(total)}. The limit is ${count(limits.files)} files and ${size(limits.bytes)} at a time: drop a zip archive, or add the rest later.`,
        );
      }
      const bar = el("progress", { max: total, "aria-label": "Copied" });
      put(status, el("p", {}, `Copying ${counted(files.length, "file")}, ${size(total)}…`), bar);
      draft ??= (await appApi("drafts", { method: "POST" })).draft;
      await send(files, draft, (sent) => (bar.value = sent));
      put(status);
      received(draft);
    } catch (error) {
      put(status, el("p", { class: "error", role: "alert" }, error.message));
    }
  }
  function picker(text, attributes) {
    function onchange() {
      take(chosen(input.files));
      input.value = "";
    }
    const input = el("input", { type: "file", class: "unseen", onchange, ...attributes });
    return el("label", { class: attributes.multiple && !compact ? "button primary" : "button" }, text, input);
  }
  const handling = (isOver, then) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", isOver);
    then?.(event);
  };
  const zone = el(
    "div",
    {
      class: compact ? "drop compact" : "drop",
      ondragover: handling(true),
      ondragleave: handling(false),
      ondrop: handling(false, (event) => take(dropped(event.dataTransfer))),
    },
    el("p", { class: "invitation" }, compact ? "Drop more files here" : "Drop your texts here"),
    !compact &&
      el(
        "p",
        { class: "note" },
        "A spreadsheet with a column of texts and one of dates, or a folder of files with years in their names. Word, PDF, TEI, JSON and zip archives work too.",
      ),
    el(
      "p",
      { class: "actions" },
      picker("Choose files", { multiple: true }),
      picker("Choose a folder", { webkitdirectory: true }),
      extra,
    ),
    !compact &&
      el(
        "p",
        { class: "note" },
        `Nothing leaves this computer. Up to ${size(limits.bytes)} and ${count(limits.files)} files at a time.`,
      ),
    status,
  );
  return zone;
}

// A file that misses the zone would take the page's place.
for (const name of ["dragover", "drop"])
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
