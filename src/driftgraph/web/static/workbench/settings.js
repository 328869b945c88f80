// The fields for a study's settings, made from their declarations. Their values live in the address.

import { choices, choose } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { labelled, options } from "../parts/controls.js";
import { capitalized, spoken, unflagged } from "../parts/format.js";

export const SET = "set.";
const HINTS = {
  period: ["year", "5", "decade", "25", "50", "century"],
  language: ["en", "de", "fr", "es", "it", "nl", "la", "ja", "zh", "all"],
};
const COLUMN_SETTINGS = ["text_column", "date_column"];
const AUTOMATIC = "automatic"; // as a value, it takes back what a study was built with
const DEFAULT = / ?\[default: .*\]/;
const labelOf = ({ setting }) => capitalized(spoken(setting.name));
const idOf = ({ setting }) => `setting-${setting.name}`;

function typed({ form }, text) {
  if (text === AUTOMATIC) return "";
  if (form === "flag") return text === "true";
  if (form === "repeated") return text.split(";").map((part) => part.trim());
  return form === "integer" && /^\d+$/.test(text) ? Number(text) : text;
}

// The settings in the address, as the service takes them.
export const given = (fields) =>
  Object.fromEntries(
    fields
      .filter(({ setting }) => choices(SET)[setting.name])
      .map(({ setting }) => [setting.name, typed(setting, choices(SET)[setting.name])]),
  );

// A message names options of the command line. Here each becomes a button that leads to its field.
export function withFields(message, fields) {
  return message.split(/(--[a-z][a-z-]*[a-z])/).map((part) => {
    const field = fields.find(({ option }) => option === part);
    if (!field) return part;
    function onclick() {
      const control = document.getElementById(idOf(field));
      control?.closest("details")?.setAttribute("open", "");
      control?.focus();
    }
    return document.getElementById(idOf(field))
      ? el("button", { type: "button", class: "link", onclick }, `“${labelOf(field)}”`)
      : `“${labelOf(field)}”`;
  });
}

// The values of a setting that is chosen from a list, and else null.
function offered({ name, form, choices: allowed }, { columns = [], files = [] }) {
  if (form === "flag")
    return [
      ["true", "yes"],
      ["false", "no"],
    ];
  if (form === "file") return files;
  if (form === "text" && allowed.length) return allowed;
  return COLUMN_SETTINGS.includes(name) && columns.length ? columns : null;
}

// What holds while the field is left alone.
function untouched({ name, help, default: usual }, current) {
  const value = [current[name] ?? usual ?? []].flat().join(", ");
  if (value) return `${name in current ? "as now" : "usually"}: ${{ true: "yes", false: "no" }[value] ?? value}`;
  return DEFAULT.test(help) || COLUMN_SETTINGS.includes(name) ? AUTOMATIC : "not set";
}

function labelledControl(field, known) {
  const { setting } = field;
  const { name, form, help, limits } = setting;
  const { current = {}, columns = [] } = known;
  const letGo =
    form !== "flag" && String(current[name] ?? "") !== String(setting.default ?? "") && name in current
      ? [setting.reset ?? AUTOMATIC]
      : [];
  const values = offered(setting, known);
  const hints = values ? [] : [...(HINTS[name] ?? (setting.metavar === "FIELD" ? columns : [])), ...letGo];
  const shared = {
    id: idOf(field),
    "data-key": name,
    onchange: () => choose({ [SET + name]: control.value.trim() }, { replace: true }),
  };
  const control = values
    ? el("select", shared, options([["", untouched(setting, current)], ...letGo, ...values]))
    : el("input", {
        ...shared,
        placeholder: untouched(setting, current),
        autocomplete: "off",
        list: hints.length > 0 && `${idOf(field)}-hints`,
        ...(limits && { type: "number", min: limits[0], max: limits[1] }),
      });
  control.value = choices(SET)[name] ?? "";
  const said =
    unflagged(help.replace(DEFAULT, "").replaceAll("`", "")) +
    (form === "repeated" ? " Separate several with semicolons." : "");
  return [
    labelled(labelOf(field), control, said),
    hints.length > 0 && el("datalist", { id: `${idOf(field)}-hints` }, options(hints)),
  ];
}

// `known` is {columns, files, current}: the names that the files offer, and the settings that a study already has.
// `update` takes up a change in those, unless somebody is typing in the field.
export function settingField(field, known) {
  const box = el("div", { class: "setting" }, labelledControl(field, known));
  box.update = () => box.contains(document.activeElement) || put(box, labelledControl(field, known));
  return box;
}
