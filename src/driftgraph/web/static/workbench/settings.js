// The fields for a study's settings, made from their declarations. Their values live in the address.

import { choices, choose } from "../core/address.js";
import { el } from "../core/dom.js";
import { labelled, options } from "../parts/controls.js";
import { capitalized, spoken, unflagged } from "../parts/format.js";

export const SET = "set.";
const HINTS = { period: ["year", "5", "decade", "25", "50", "century"], language: ["en", "de", "fr", "es", "it", "nl", "la", "ja", "zh"] };
const labelOf = ({ setting }) => capitalized(spoken(setting.name));
const idOf = ({ setting }) => `setting-${setting.name}`;

function typed({ form }, text) {
  if (form === "flag") return text === "true";
  if (form === "repeated") return text.split(";").map((part) => part.trim());
  return form === "integer" && /^\d+$/.test(text) ? Number(text) : text;
}

// The settings in the address, as the service takes them.
export const given = (fields) =>
  Object.fromEntries(fields.filter(({ setting }) => choices(SET)[setting.name]).map(({ setting }) => [setting.name, typed(setting, choices(SET)[setting.name])]));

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
    return document.getElementById(idOf(field)) ? el("button", { type: "button", class: "link", onclick }, `“${labelOf(field)}”`) : `“${labelOf(field)}”`;
  });
}

// `known` is {columns, files, current}: the names that the files offer, and the settings that a study already has.
export function settingField(field, { columns = [], files = [], current = {} }) {
  const { name, form, help, limits, choices: allowed } = field.setting;
  const usual = [current[name] ?? field.setting.default ?? []].flat().join(", ");
  const unset = { true: "yes", false: "no" }[usual] ?? (usual || (form === "file" ? "none" : "automatic"));
  const offered = form === "flag" ? [["true", "yes"], ["false", "no"]] : form === "file" ? files : form === "text" && allowed.length ? allowed : name.endsWith("_column") && name !== "key_column" && columns.length ? columns : null;
  const hints = HINTS[name] ?? (field.setting.metavar === "FIELD" ? columns : []);
  const shared = { id: idOf(field), "data-key": name, onchange: () => choose({ [SET + name]: control.value.trim() }, { replace: true }) };
  const control = offered
    ? el("select", shared, options([["", name in current ? `as now (${unset})` : offered.flat().includes(unset) ? `usual (${unset})` : unset], ...offered]))
    : el("input", { ...shared, placeholder: unset, autocomplete: "off", list: hints.length > 0 && `${idOf(field)}-hints`, ...(limits && { type: "number", min: limits[0], max: limits[1] }) });
  control.value = choices(SET)[name] ?? "";
  const said = unflagged(help.replace(/ ?\[default: .*\]/, "").replaceAll("`", "")) + (form === "repeated" ? " Separate several with semicolons." : "");
  return [labelled(labelOf(field), control, said), hints.length > 0 && el("datalist", { id: `${idOf(field)}-hints` }, options(hints))];
}
