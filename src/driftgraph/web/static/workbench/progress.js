// A build, step by step. It goes on whether or not this page is open.

import { go, studyAddress } from "../core/address.js";
import { el, problem, put } from "../core/dom.js";
import { appApi } from "../core/http.js";
import { fixed, percent } from "../parts/format.js";
import { heading, lacking, note } from "../parts/layout.js";
import { complain } from "../parts/notices.js";
import { currentStep, endJob, followJob, isActive } from "./jobs.js";
import { withFields } from "./settings.js";

export const title = "Building";

function step({ name, share, seconds }, isRunning) {
  const isDone = seconds != null;
  return el(
    "li",
    { class: isDone ? "done" : isRunning ? "running" : "stopped" },
    el("span", {}, name),
    !isDone && isRunning && el("progress", { value: share, "aria-label": name }),
    el("small", {}, isDone ? `${fixed(seconds, 1)} s` : percent(share)),
  );
}

function ending(job, fields) {
  const forget = () => endJob(job).then(() => go("/"), complain);
  if (job.state === "done")
    return [
      el("p", { class: "lead", role: "status" }, "The study is ready."),
      el("a", { class: "button primary", href: studyAddress(job.study) }, "Open the study"),
    ];
  return [
    job.error
      ? el("p", { class: "error", role: "alert" }, withFields(job.error, fields))
      : lacking(`It was cancelled, and ${job.saved ? "the study has no second look" : "nothing was changed"}.`),
    el(
      "p",
      { class: "actions" },
      job.saved
        ? el("a", { class: "button primary", href: studyAddress(job.study) }, "Open the study")
        : job.form && el("a", { class: "button primary", href: job.form }, "Back to the files and settings"),
      el("button", { onclick: forget }, "Close"),
    ),
  ];
}

export default async function progress(id) {
  const [jobs, { sections }] = await Promise.all([appApi("jobs"), appApi("form")]);
  const first = jobs.find((job) => job.id === id);
  if (!first)
    return [
      heading("Nothing is being built here"),
      lacking("The app may have been restarted. ", el("a", { href: "/" }, "See your studies")),
    ];
  const [steps, notes, status] = [
    el("ol", { class: "steps" }),
    el("div"),
    el("p", { class: "unseen", role: "status" }),
  ];
  const controls = el(
    "div",
    { class: "foot" },
    note("You can close this page. The work goes on while the app is running."),
    el("button", { onclick: () => endJob(first).catch(complain) }, "Cancel"),
  );
  const fields = sections.flatMap((section) => section.fields);
  const box = el("div", { class: "card narrow" }, controls, steps, status, notes);

  function seen(job) {
    if (location.pathname !== `/jobs/${id}`) return false;
    const isBetweenSteps = isActive(job) && job.steps.every(({ seconds }) => seconds != null);
    put(
      steps,
      [...job.steps, ...(isBetweenSteps ? [{ name: currentStep(job) }] : [])].map((each) => step(each, isActive(job))),
    );
    put(
      notes,
      job.notes.map((text) => note(withFields(text, fields))),
    );
    if (status.textContent !== currentStep(job)) status.textContent = isActive(job) ? currentStep(job) : "";
    if (isActive(job)) return true;
    put(controls, ending(job, fields)).querySelector(".primary")?.focus();
    document.title = `${job.state === "done" ? "Ready" : "Stopped"} · ${job.study} · driftgraph`;
  }
  followJob(id, seen).catch((error) =>
    put(
      controls,
      problem(error, () => location.reload()),
    ),
  );
  return [el("div", { class: "heading" }, el("p", { class: "eyebrow" }, first.title), el("h1", {}, first.study)), box];
}
