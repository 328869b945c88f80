// The app's first page: start a study, or open one.

import { go, studyAddress, withQuery } from "../core/address.js";
import { el } from "../core/dom.js";
import { appApi } from "../core/http.js";
import { counted, listed, rounded, span } from "../parts/format.js";
import { histogram } from "../parts/histogram.js";
import { note, section } from "../parts/layout.js";
import { complain } from "../parts/notices.js";
import { isActive } from "./jobs.js";
import { dropZone } from "./upload.js";

export const title = "Studies";

function studyCard({ name, periods, top, problem }) {
  const total = (column) => periods.reduce((sum, period) => sum + period[column], 0);
  return el(
    "li",
    { class: "card shelved" },
    periods.length > 0 && el("p", { class: "eyebrow" }, span(periods)),
    el("h3", {}, el("a", { href: studyAddress(name) }, name)),
    problem && el("p", { class: "error" }, problem),
    top.length > 0 && el("p", { class: "top" }, listed(top)),
    total("tokens") > 0 && [
      histogram(periods, { named: false }),
      note(`${counted(total("documents"), "text")}, ${rounded(total("tokens"))} words`),
    ],
  );
}

const jobCard = (job) =>
  el(
    "li",
    { class: "card shelved" },
    el("p", { class: "eyebrow" }, isActive(job) ? [el("span", { class: "spinner" }), job.title] : "Stopped"),
    el("h3", {}, el("a", { href: `/jobs/${job.id}` }, job.study)),
    note(job.error ?? (isActive(job) ? "See how far it has come." : "It was cancelled.")),
  );

export default async function shelf() {
  const [{ folder, studies }, jobs, { limits }] = await Promise.all(
    ["studies", "jobs", "form"].map((path) => appApi(path)),
  );
  const tryDemo = () => appApi("demo", { method: "POST" }).then(({ id }) => go(`/jobs/${id}`), complain);
  const unfinished = jobs.filter(({ state }) => state !== "done");
  return [
    el(
      "div",
      { class: "welcome" },
      el(
        "div",
        {},
        el("h1", {}, "Which words changed their meaning?"),
        el(
          "p",
          { class: "lead" },
          "Give driftgraph dated texts. It tells which words changed, when, into what, and how sure you can be, with the sentences that show it.",
        ),
        el(
          "p",
          { class: "actions" },
          el("button", { onclick: tryDemo }, "Try the demo"),
          el("span", { class: "note" }, "The State of the Union addresses since 1790"),
        ),
      ),
      dropZone({ limits, received: (draft) => go(withQuery("/new", { draft })) }),
    ),
    section(
      "Your studies",
      `In ${folder}`,
      studies.length + unfinished.length
        ? el("ul", { class: "shelf" }, unfinished.map(jobCard), studies.map(studyCard))
        : el("p", { class: "lacking" }, "There are none yet."),
    ),
  ];
}
