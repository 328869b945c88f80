// Showing the page for the address, and keeping the reader's place in it.

import { masthead } from "../parts/masthead.js";
import { notify } from "../parts/notices.js";
import { PANEL, followPanel, withoutPanel } from "../parts/panel.js";
import { addressWith, base, choices, decoded, go, inStudy, isApp, rememberScroll } from "./address.js";
import { fill, settled } from "./dom.js";
import { periodNames, refresh, study } from "./study.js";

const main = document.querySelector("#page");
const PERIOD_CHOICES = ["period", "since", "until", "between"];
let pages, shownPath;

// An address may be older than the study's periods.
function dropLostPeriods() {
  const lost = (prefix) =>
    PERIOD_CHOICES.filter((name) =>
      [choices(prefix)[name] ?? []].flat().some((period) => !periodNames().includes(period)),
    );
  const changes = {
    ...Object.fromEntries(lost("").map((name) => [name, null])),
    ...(lost(PANEL).length && withoutPanel()),
  };
  if (!Object.keys(changes).length) return;
  history.replaceState(history.state, "", addressWith(changes));
  notify("The period that was chosen is no longer one of the study’s. Choose again.");
}

function draw() {
  const [, name, ...rest] = location.pathname.slice(base.length).split("/");
  const subject = decoded(rest.join("/"));
  shownPath = location.pathname;
  fill(main, async () => {
    const [page] = await Promise.all([pages[name ?? ""](), inStudy && !study.info && refresh()]).finally(() =>
      masthead(name),
    );
    document.title = [subject && inStudy ? subject : page.title, study.info?.name, "driftgraph"]
      .filter(Boolean)
      .join(" · ");
    if (inStudy) dropLostPeriods();
    followPanel();
    return page.default(subject);
  });
}

// The page grows as its parts arrive, so the place is sought until all have, unless the reader moves first.
async function scrollBack(top) {
  const seeking = new ResizeObserver(() => scrollTo(0, top));
  const stop = () => seeking.disconnect();
  for (const event of ["wheel", "keydown", "pointerdown", "moved"]) addEventListener(event, stop, { once: true });
  seeking.observe(main);
  await settled();
  requestAnimationFrame(() => requestAnimationFrame(stop));
}

function show({ returning }) {
  if (location.pathname === shownPath) {
    if (inStudy && study.info) dropLostPeriods();
    for (const node of main.querySelectorAll("[data-follows]")) node.follow();
    followPanel();
  } else {
    const isFirst = !shownPath;
    main.replaceChildren();
    draw();
    if (!returning) scrollTo(0, 0);
    if (!isFirst) settled().then(() => document.activeElement === document.body && main.focus({ preventScroll: true }));
  }
  if (returning && history.state?.scroll != null) scrollBack(history.state.scroll);
}

function followLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { pathname, search } = new URL(link.getAttribute("href"), location.href);
  const staysHere = !isApp || (base ? pathname.startsWith(`${base}/`) : !pathname.startsWith("/studies/"));
  if (!staysHere) return;
  event.preventDefault();
  go(pathname + search);
}

function takeUpNewVersion() {
  // A place counts the words of one version.
  if (choices(PANEL).place) history.replaceState(history.state, "", addressWith(withoutPanel()));
  notify("The study has changed, and this page now shows its new version.");
  const top = scrollY;
  draw();
  scrollBack(top);
}

export function start(given) {
  pages = given;
  history.scrollRestoration = "manual";
  let resting;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = setTimeout(() => main.querySelector("[aria-busy]") || main.ariaBusy || rememberScroll(), 200);
  });
  addEventListener("beforeunload", rememberScroll);
  addEventListener("moved", () => show({ returning: false }));
  addEventListener("popstate", () => show({ returning: true }));
  addEventListener("newversion", takeUpNewVersion);
  addEventListener("focus", () => study.info && refresh().catch(() => {}));
  document.addEventListener("click", followLink);
  show({ returning: true });
}
