// Choosing texts by their fields, as the choice `where`, and cutting them into parts, as `by`.

import { choices, choose, following } from "../core/address.js";
import { el, put } from "../core/dom.js";
import { api, periodNames, study } from "../core/study.js";
import { labelled, options, select } from "./controls.js";

const MOST_GROUPS = 300; // a field with more values names single texts
const TIMES = /^(year|date|period)$/i;
let known = { version: null };

// Each field with its number of values, and those that have most text: Map(name -> {size, values}).
export async function fields() {
  if (known.version !== study.version) {
    const rows = [];
    for (let total = 1; rows.length < total;) {
      const page = await api("fields", { offset: rows.length, limit: 1000 });
      rows.push(...page.items);
      ({ total } = page);
    }
    const byName = new Map();
    for (const { field, values: size, value } of rows) {
      if (!byName.has(field)) byName.set(field, { size, values: [] });
      byName.get(field).values.push(value);
    }
    known = { version: study.version, byName };
  }
  return known.byName;
}

export const groupings = (byName) =>
  [...byName].filter(([name, { size }]) => size > 1 && size <= MOST_GROUPS && !TIMES.test(name)).map(([name]) => name);
const conditions = () => [choices().where ?? []].flat();

export function whereFilter(byName) {
  if (!byName.size) return null;
  const set = (where) => choose({ where, offset: null });
  const field = el("select", { onchange: offerValues }, options([["", "any text"], ...byName.keys()]));
  const [values, chosen] = [el("div"), el("div")];

  function offerValues() {
    const own = byName.get(field.value);
    if (!own) return put(values);
    function onchange({ target }) {
      const condition = `${field.value}=${target.value}`;
      if (!target.value) return;
      field.value = "";
      field.focus();
      put(values);
      set([...new Set([...conditions(), condition])]);
    }
    const listed = options(own.values.toSorted());
    put(
      values,
      own.size > own.values.length
        ? [
            labelled("is", el("input", { list: "field-values", onchange })),
            el("datalist", { id: "field-values" }, listed),
          ]
        : labelled("is", el("select", { onchange }, options([["", "choose one"]]), listed)),
    );
  }
  const removable = (condition) =>
    el(
      "button",
      {
        type: "button",
        class: "condition",
        title: "Remove this condition",
        onclick: () => set(conditions().filter((other) => other !== condition)),
      },
      `${condition.replace("=", ": ")} ×`,
    );
  return [
    labelled("Only where", field),
    values,
    following(chosen, ["where"], () => put(chosen, conditions().map(removable))),
  ];
}

export const periodFilter = () => select("Period", "period", [["", "all"], ...periodNames()]);
export const bySelect = (byName, times) => select("By", "by", [...times, ...groupings(byName)]);

// The choice of sentences for one row of a table that is cut `by` time or a field.
export function ofPart({ period, group }, { by, where }) {
  const isPeriod = periodNames().includes(period);
  const more = [group != null && `${by}=${group}`, period != null && !isPeriod && `year=${period}`];
  return { period: isPeriod ? period : null, where: [where ?? [], more.filter(Boolean)].flat(2) };
}
