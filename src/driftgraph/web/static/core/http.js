// Requests. A failure becomes an Error with the service's own words and its `status`.

import { withQuery } from "./address.js";

const GONE = "driftgraph does not answer. Is it still running? Start it again, and nothing that was saved is lost.";

export async function request(path, values = {}, { method, json, body } = {}) {
  const headers = { "Driftgraph-App": "1", ...(json && { "Content-Type": "application/json" }) };
  const sent = { method: method ?? (json ? "POST" : "GET"), headers, body: json ? JSON.stringify(json) : body };
  return fetch(withQuery(path, values), sent).catch(() => {
    throw new Error(GONE);
  });
}

export async function successful(response, reworded = String) {
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `driftgraph failed (${response.status}).` }));
  throw Object.assign(new Error(reworded(detail)), { status: response.status });
}

// For the routes that belong to no study.
export const appApi = async (path, options) => (await successful(await request(`/api/${path}`, {}, options))).json();
