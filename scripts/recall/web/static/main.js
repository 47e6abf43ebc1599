// Showing the view that the address names.

import { currentParams, go, reload, withParams } from "./address.js";
import { fill, h, hasModifier } from "./dom.js";
import { bindKeys, leaveEmptyField, showKeys } from "./keys.js";
import { keepPlace, restorePlace } from "./place.js";
import { drawSidebar, refreshProject, SECTIONS } from "./sidebar.js";
import { closeIdleDialogs } from "./ui/dialog.js";
import { attempt, failed, loading, undoLast } from "./ui/states.js";
import { activity } from "./views/activity.js";
import { inbox } from "./views/inbox.js";
import { map } from "./views/map.js";
import { notes } from "./views/notes.js";
import { now } from "./views/now.js";
import { search } from "./views/search.js";
import { session } from "./views/session.js";
import { sessions } from "./views/sessions.js";
import { why } from "./views/why.js";

// A view takes `{ params, project, signal }` and gives `{ title, content, shown, refresh }`. `shown` runs once it is
// in the page, and is told whether the user has come back to it. `signal` aborts when it leaves. See `catchUp` for `refresh`.
const VIEWS = {
  "/": now,
  "/sessions": sessions,
  "/session": session,
  "/search": search,
  "/why": why,
  "/notes": notes,
  "/inbox": inbox,
  "/map": map,
  "/activity": activity,
};

const main = document.getElementById("view");
let current = null;
let drawn = null; // the view's `refresh`, and the `version` of the memory that it shows

async function show() {
  keepPlace(main);
  current?.abort();
  const { signal } = (current = new AbortController());
  closeIdleDialogs();
  drawSidebar();
  fill(main, loading()).setAttribute("aria-busy", "true");
  let view, project;
  drawn = null;
  try {
    project = await refreshProject(signal);
    view = await (VIEWS[location.pathname] ?? now)({ params: currentParams(), project, signal });
    if (!signal.aborted) document.title = `${view.title} · ${project.name} · Recall`;
  } catch (error) {
    if (!signal.aborted) view = { content: [h("h1.unseen", "Recall"), failed(error, reload)] };
  }
  if (signal.aborted) return;
  fill(main, view.content).removeAttribute("aria-busy");
  main.focus({ preventScroll: true });
  const isReturn = restorePlace(main);
  view.shown?.(isReturn);
  drawn = { refresh: view.refresh, version: view.title && project.version };
}

/** The user may have changed things in a terminal or an editor. A view without `refresh` is drawn anew only if so. */
async function catchUp() {
  const before = drawn;
  if (!before || document.querySelector("dialog[open]")) return;
  if (!before.version) return reload(); // it had failed
  const { version } = await refreshProject(current.signal, { withOthers: true });
  if (before !== drawn) return;
  if (before.refresh) await before.refresh();
  else if (version !== before.version) reload();
}

/** The second half of a double click would land on whatever takes the place of the first one's item. */
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("a, button") || event.target.closest(".zoom")) return;
  event.preventDefault();
  event.stopPropagation();
}

function followLink(event) {
  const link = event.target.closest("a[href^='/']");
  if (!link || event.defaultPrevented || event.button || event.shiftKey || hasModifier(event)) return;
  event.preventDefault();
  go(link.getAttribute("href"));
}

function skipToContent(event) {
  event.preventDefault();
  main.focus();
}

history.scrollRestoration = "manual";
addEventListener("addresschange", show);
addEventListener("popstate", show);
addEventListener("pagehide", () => keepPlace(main));
addEventListener("focus", attempt(catchUp));
document.addEventListener("click", dropSecondClick, { capture: true });
document.addEventListener("click", followLink);
document.addEventListener("keydown", leaveEmptyField);
document.querySelector(".skip").addEventListener("click", skipToContent);
bindKeys({
  ...Object.fromEntries(SECTIONS.map(({ path }, place) => [place + 1, () => go(withParams(path))])),
  "/": () => (location.pathname === "/search" ? main.querySelector("input")?.select() : go(withParams("/search"))),
  u: undoLast,
  "?": showKeys,
});
show();
