// The study that is open, and its version. An answer from another version is never shown beside this one's.

import { unflagged } from "../parts/format.js";
import { base } from "./address.js";
import { request, successful } from "./http.js";

const VERSION = "Driftgraph-Version";
const ATTEMPTS = 3;

export const study = { info: null, version: null };
let looking = null;

async function look() {
  const response = await successful(await request(`${base}/api/info`));
  const [info, version, before] = [await response.json(), response.headers.get(VERSION), study.version];
  Object.assign(study, { info, version });
  if (before && before !== version) dispatchEvent(new Event("newversion"));
}

// Take up the study's latest version.
export const refresh = () => (looking ??= look().finally(() => (looking = null)));

export async function answer(path, values, options) {
  for (let attempt = 1; ; attempt++) {
    const response = await request(`${base}/api/${path}`, values, options);
    const version = response.headers.get(VERSION) ?? study.version;
    if (version !== study.version) await refresh();
    if (version === study.version || options || attempt === ATTEMPTS)
      return successful(response, path === "cypher" ? String : unflagged);
  }
}

export const api = async (path, values, options) => (await answer(path, values, options)).json();
export const periodNames = () => study.info.periods.map(({ name }) => name);
export const periodFrom = (start) => study.info.periods.find((period) => period.start === start);

// The attributes of an element that holds the study's own text.
export const ownText = () => ({ lang: study.info.language, dir: "auto" });
