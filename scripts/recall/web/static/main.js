// Showing the view that the address names.

import { currentParams, go, reload, withParams } from "./address.js";
import { fill, h, hasModifier } from "./dom.js";
import { bindKeys, leaveEmptyField, showKeys } from "./keys.js";
import { keepPlace, restorePlace } from "./place.js";
import { drawSidebar, refreshProject, SECTIONS } from "./sidebar.js";
import { closeIdleDialogs } from "./ui/dialog.js";
import { failed, loading, undoLast } from "./ui/states.js";
import { activity } from "./views/activity.js";
import { inbox } from "./views/inbox.js";
import { map } from "./views/map.js";
import { notes } from "./views/notes.js";
import { now } from "./views/now.js";
import { search } from "./views/search.js";
import { session } from "./views/session.js";
import { sessions } from "./views/sessions.js";
import { why } from "./views/why.js";

// A view takes `{ params, project, signal }` and gives `{ title, content, shown }`. `shown` runs once it is in the
// page, and is told whether the user has come back to it. `signal` aborts when it leaves.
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

async function show() {
  keepPlace(main);
  current?.abort();
  const { signal } = (current = new AbortController());
  closeIdleDialogs();
  drawSidebar();
  fill(main, loading()).setAttribute("aria-busy", "true");
  let view;
  try {
    const project = await refreshProject(signal);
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
