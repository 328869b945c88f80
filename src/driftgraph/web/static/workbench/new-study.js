// From dropped files to a build: see what was understood, correct it, and start. It also adds texts to a study.

import { choices, choose, go, region, studyAddress } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { appApi, request, successful } from "../core/http.js";
import { labelled } from "../parts/controls.js";
import { counted, size } from "../parts/format.js";
import { heading } from "../parts/layout.js";
import { complain } from "../parts/notices.js";
import { previewOf } from "./preview.js";
import { SET, given, settingField, withFields } from "./settings.js";
import { dropZone, filePath } from "./upload.js";

export const title = "New study";
const FIRST = ["text_column", "date_column", "period", "language"];
const MOST_LISTED = 6;

// `files` counts the changes to the draft, so that all that depends on its files is made again.
const filesChanged = (draft) => choose({ draft, files: Number(choices().files ?? 0) + 1 }, { replace: true });

function fileList(draft, entries) {
  const remove = (name) =>
    appApi(filePath(draft, name), { method: "DELETE" }).then(() => filesChanged(draft), complain);
  const items = entries.map(({ name, is_folder: isFolder, files, bytes }) =>
    el(
      "li",
      {},
      el("span", {}, name),
      el("small", {}, isFolder && `${counted(files, "file")}, `, size(bytes)),
      el(
        "button",
        { type: "button", class: "quiet", "aria-label": `Remove ${name}`, onclick: () => remove(name) },
        "×",
      ),
    ),
  );
  const rest = items.slice(MOST_LISTED);
  return [
    el("ul", { class: "files" }, items.slice(0, MOST_LISTED)),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), el("ul", { class: "files" }, rest)),
  ];
}

function settingsForm(sections, known) {
  const fields = sections.flatMap((section) => section.fields);
  const first = FIRST.flatMap((name) => fields.filter(({ setting }) => setting.name === name));
  const isChosen = ({ setting }) => choices(SET)[setting.name];
  return [
    first.map((field) => settingField(field, known)),
    sections.map(({ title: name, fields: own }) => {
      const others = own.filter((field) => !first.includes(field));
      return (
        others.length > 0 &&
        el(
          "details",
          { open: others.some(isChosen) },
          el("summary", {}, name),
          others.map((field) => settingField(field, known)),
        )
      );
    }),
  ];
}

function starter({ draft, study, add }, entries, fields) {
  const suggested = entries.length === 1 ? entries[0].name.replace(/(\.\w{2,7}){1,2}$/, "") : "My study";
  const name = el("input", {
    required: true,
    maxlength: 60,
    value: study ?? suggested,
    onchange: () => choose({ study: name.value.trim() }, { replace: true }),
  });
  const failure = el("div");
  async function onsubmit(event) {
    event.preventDefault();
    const json = {
      study: name.value.trim(),
      add: Boolean(add),
      draft,
      settings: given(fields),
      form: location.pathname + location.search,
    };
    await appApi("builds", { json }).then(
      ({ id }) => go(`/jobs/${id}`),
      (error) => put(failure, el("p", { class: "error", role: "alert" }, withFields(error.message, fields))),
    );
  }
  async function discard() {
    if (draft) await appApi(`drafts/${draft}`, { method: "DELETE" });
    location.assign(add ? studyAddress(study) : "/");
  }
  return el(
    "form",
    { class: "starter", onsubmit },
    failure,
    !add && labelled("Name of the study", name),
    el("button", { class: "primary" }, !add ? "Build the study" : draft ? "Add these texts" : "Rebuild the study"),
    el("button", { type: "button", onclick: discard }, draft ? "Discard the files" : "Cancel"),
  );
}

async function workspace({ sections, limits }, current, chosen) {
  const { draft, add, rebuild } = chosen;
  const entries = draft ? await appApi(`drafts/${draft}`) : [];
  const zone = dropZone({ limits, draft, received: filesChanged, compact: entries.length > 0 });
  if (!entries.length && !rebuild) return zone;
  const offered = sections.filter((section) => draft || !section.needs_files);
  const fields = offered.flatMap((section) => section.fields);
  const known = { current, files: entries.filter((entry) => !entry.is_folder).map(({ name }) => name) };
  const form = el("div", { class: "settings" }, settingsForm(offered, known));
  if (!draft) return [el("div", { class: "card narrow" }, form), starter(chosen, entries, fields)];

  // Texts that are added are read as the study's others were.
  const reading = sections.flatMap((section) =>
    section.fields.filter(({ setting }) => section.needs_files || setting.name === "language"),
  );
  const inherited = Object.fromEntries(
    reading
      .filter(({ setting }) => setting.form === "text" && current[setting.name])
      .map(({ setting }) => [setting.name, current[setting.name]]),
  );

  async function understanding() {
    const answer = await appApi(`drafts/${draft}/preview`, { json: { settings: { ...inherited, ...given(fields) } } });
    const columns = answer.table?.columns ?? [];
    if (String(columns) !== String(known.columns ?? [])) {
      known.columns = columns;
      for (const field of form.querySelectorAll(".setting")) field.update();
    }
    return previewOf(answer, (message) => withFields(message, fields), Boolean(add));
  }
  return [
    el(
      "div",
      { class: "workspace" },
      el("section", { class: "card understanding" }, el("h2", {}, "What was understood"), region([SET], understanding)),
      el(
        "div",
        { class: "stack" },
        el("section", { class: "card" }, el("h2", {}, "Files"), fileList(draft, entries), zone),
        el("section", { class: "card" }, el("h2", {}, "Correct it"), form),
      ),
    ),
    starter(chosen, entries, fields),
  ];
}

export default async function newStudy() {
  const { study, add, rebuild } = choices();
  const blank = await appApi("form");
  const current = add
    ? (await (await successful(await request(`${studyAddress(study)}api/info`))).json()).settings
    : {};
  return [
    !add
      ? heading(
          "A new study",
          "Check that your texts were read as you meant. Whatever you leave alone is chosen for you.",
        )
      : rebuild
        ? heading(
            `Rebuild ${study}`,
            "The study keeps its texts, labels and corrections, and can be read until the new version is ready.",
          )
        : heading(
            `Add texts to ${study}`,
            "The study keeps all that it has, and can be read until the new version is ready.",
          ),
    region(["draft", "files"], (chosen) => workspace(blank, current, chosen)),
  ];
}
