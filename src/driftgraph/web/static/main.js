// Which page each address shows. A page's code is loaded when it is first needed.

import { inStudy, isApp } from "./core/address.js";
import { settled } from "./core/dom.js";
import { start } from "./core/router.js";
import { suggestWords } from "./parts/suggestions.js";
import { watchRunning } from "./workbench/jobs.js";

const STUDY_PAGES = {
  "": () => import("./pages/findings.js"),
  word: () => import("./pages/word.js"),
  concordance: () => import("./pages/concordance.js"),
  collocates: () => import("./pages/collocates.js"),
  trends: () => import("./pages/trends.js"),
  groups: () => import("./pages/groups.js"),
  axes: () => import("./pages/axes.js"),
  compare: () => import("./pages/compare.js"),
  cypher: () => import("./pages/cypher.js"),
  about: () => import("./pages/about.js"),
  label: () => import("./workbench/label.js"),
};
const APP_PAGES = {
  "": () => import("./workbench/shelf.js"),
  new: () => import("./workbench/new-study.js"),
  jobs: () => import("./workbench/progress.js"),
};

suggestWords();
start(inStudy ? STUDY_PAGES : APP_PAGES);
if (isApp && inStudy) settled().then(watchRunning);
