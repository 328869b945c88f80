// The words that one period or group uses more than the others do.

import { api } from "../core/study.js";
import { saveTable } from "./downloads.js";
import { chips, note, notes } from "./layout.js";
import { sentencesLink } from "./panel.js";
import { foot } from "./table.js";

const SHOWN = 30;
const LEVEL = 0.05;

// `choice` picks the sentences of that period or group.
export async function keywords(values, choice) {
  const found = await api("keywords", { ...values, limit: SHOWN });
  const likely = found.items.filter((row) => row.log_ratio > 0);
  const sure = likely.filter((row) => row.q != null && row.q <= LEVEL);
  return [
    !sure.length && note("No word is surely more frequent here. These come closest:"),
    chips((sure.length ? sure : likely).map(({ word }) => sentencesLink(word, { word, ...choice }))),
    foot(notes(found), saveTable("keywords", values)),
  ];
}
