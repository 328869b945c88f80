// Work that the app does in the background, and telling of it on a study's pages.

import { el } from "../core/dom.js";
import { appApi } from "../core/http.js";
import { api, refresh, study } from "../core/study.js";
import { complain, notify } from "../parts/notices.js";

const PAUSE = 400;

export const isActive = ({ state }) => state === "waiting" || state === "running";
export const endJob = ({ id }) => appApi(`jobs/${id}`, { method: "DELETE" });
export const currentStep = ({ steps, state }) =>
  steps.findLast(({ seconds }) => seconds == null)?.name ?? (state === "waiting" ? "Waiting its turn" : "Working");

// Call `seen` with the job's state until it ends, or `seen` gives false. The result is its last state.
export async function followJob(id, seen) {
  for (;;) {
    const job = (await appApi("jobs")).find((each) => each.id === id);
    if (!job || seen(job) === false || !isActive(job)) return job;
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}

// The page takes up the study's new version when the job is done.
export async function watch(job) {
  let wasStopped = false;
  function onclick() {
    wasStopped = true;
    endJob(job).catch(complain);
  }
  const cancel = el("button", { onclick }, "Cancel");
  const notice = notify([el("span", { class: "spinner" }), `${job.title}… `, cancel], { lasting: true });
  try {
    const ended = await followJob(job.id, () => true);
    if (ended?.error) complain(new Error(ended.error));
    else if (ended?.state === "done") notify([el("strong", {}, wasStopped ? "Done before it could be cancelled. " : "Done. "), ended.title, "."]);
    if (ended && !ended.form) await endJob(ended).catch(() => {}); // another page may have been quicker
    await refresh();
    return ended;
  } catch (error) {
    complain(error);
  } finally {
    notice.remove();
  }
}

export const startJob = async (path, json = {}) => watch(await api(path, {}, { json }));

export function jobButton(text, path, json) {
  async function onclick() {
    button.disabled = true;
    await startJob(path, json).catch(complain);
    button.disabled = false;
  }
  const button = el("button", { onclick }, text);
  return button;
}

// After a reload, take up those that are still under way.
export async function watchRunning() {
  (await appApi("jobs")).filter((job) => job.study === study.info?.name && isActive(job)).forEach(watch);
}
