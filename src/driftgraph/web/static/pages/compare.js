// Two words over time.

import { region } from "../core/address.js";
import { api, study } from "../core/study.js";
import { question, textField } from "../parts/controls.js";
import { saveTable } from "../parts/downloads.js";
import { figure } from "../parts/figure.js";
import { count, fixed } from "../parts/format.js";
import { card, cards, heading, lacking, note, section, wordLink } from "../parts/layout.js";
import { sentencesLink } from "../parts/panel.js";
import { foot, table } from "../parts/table.js";

export const title = "Compare";

async function byPeriod({ word, other }) {
  if (!word || !other) return lacking("Name two words.");
  const { items } = await api("similarity", { word, other, limit: 1000 });
  const about = { word, near: other };
  const columns = [
    {
      title: "period",
      cell: ({ period }) => (study.info.has_texts ? sentencesLink(period, { ...about, period }) : period),
    },
    { title: "cosine", class: "number", cell: (row) => fixed(row.similarity) || "too rare" },
    { title: "rank", class: "number", cell: (row) => count(row.rank) },
  ];
  return section(
    `${word} and ${other}`,
    null,
    cards(
      figure("similarity", { word, other }, { about }),
      card(
        "Period by period",
        table("Similarity by period", columns, items),
        note(
          "Rank 1 means that ",
          wordLink(other),
          " is the nearest of all words to ",
          wordLink(word),
          " in that period.",
        ),
        foot(saveTable("similarity", { word, other })),
      ),
    ),
  );
}

export default function compare() {
  return [
    heading("Two words over time", "Did they come together, or move apart?"),
    question("Compare", textField("Word", "word"), textField("Other word", "other")),
    region(["word", "other"], byPeriod),
  ];
}
