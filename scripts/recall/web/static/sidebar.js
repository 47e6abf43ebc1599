// The project switcher, the sections and the state of the recording.

import { currentParams, go, withParams } from "./address.js";
import { get, GONE, NOT_FOUND } from "./api.js";
import { fill, h, options } from "./dom.js";
import { baseName } from "./format.js";
import { showKeys } from "./keys.js";
import { withStorage } from "./place.js";
import { icon, iconButton } from "./ui/icons.js";

export const SECTIONS = [
  { name: "Now", path: "/", glyph: "now" },
  { name: "Sessions", path: "/sessions", glyph: "session", also: "/session" },
  { name: "Search", path: "/search", glyph: "search", also: "/why" },
  { name: "Notes", path: "/notes", glyph: "note", also: "/inbox" },
  { name: "Map", path: "/map", glyph: "map" },
  { name: "Activity", path: "/activity", glyph: "activity" },
];
const RECORDING = { on: "Recording", paused: "Recording paused", off: "Recording off", missing: "Folder missing" };

const nav = h("nav", { "aria-label": "Sections" });
const switcher = h("select", { "aria-label": "Project", hidden: true });
const recording = h("span.recording");
let waiting = 0;
let projects = null;
let shownRoot = "";

// Arrows and letters change a closed list's value at once. That only points at a project: Enter goes there.
let isStepping = false;
function onKey({ key }) {
  if (key === "Enter") return switcher.value === shownRoot || switchProject();
  isStepping = true;
  setTimeout(() => (isStepping = false));
}
switcher.addEventListener("keydown", onKey);
switcher.addEventListener("keypress", (event) => event.key === "Enter" || onKey(event));
switcher.addEventListener("change", () => isStepping || switchProject());
switcher.addEventListener("blur", () => (switcher.value = shownRoot));

// Light or dark: the system's choice, until the user makes one.
const page = document.documentElement;
page.dataset.theme = withStorage(() => localStorage.getItem("theme")) ?? "";

fill(
  document.getElementById("sidebar"),
  h("div.brand", h("img", { src: "/icon.svg", alt: "", width: 24, height: 24 }), h("span", "Recall")),
  switcher,
  nav,
  h(
    "div.foot",
    recording,
    iconButton("keys", "Keyboard shortcuts", showKeys),
    iconButton("theme", "Light or dark", toggleTheme),
  ),
);

export function drawSidebar() {
  const link = ({ name, path, glyph, also }) =>
    h(
      "a",
      { href: withParams(path), "aria-current": [path, also].includes(location.pathname) && "page" },
      icon(glyph),
      h("span", name),
      also === "/inbox" && waiting && h("span.count", `${waiting}`, h("span.unseen", " waiting")),
    );
  fill(nav, SECTIONS.map(link));
}

export async function refreshProject(signal, { withOthers = !projects } = {}) {
  if (withOthers) projects = (await get("projects", { project: "" }, signal)).projects;
  try {
    return drawProject(await get("project", {}, signal));
  } catch (error) {
    const root = currentParams().project ?? "";
    if ([GONE, NOT_FOUND].includes(error.status))
      drawProject({ name: baseName(root) || "Missing project", root, recording: "missing" });
    throw error;
  }
}

function drawProject(project) {
  waiting = project.waiting;
  drawSidebar();
  drawSwitcher(project, projects);
  fill(recording, RECORDING[project.recording]).dataset.state = project.recording;
  return project;
}

function drawSwitcher(project, known) {
  const others = known.filter(({ root }) => root !== project.root);
  const all = [project, ...others].sort((one, other) => one.name.localeCompare(other.name));
  const label = ({ name, root }) =>
    all.some((each) => each.name === name && each.root !== root) ? `${name} (${root})` : name;
  fill(switcher, options(Object.fromEntries(all.map((each) => [each.root, label(each)])), project.root));
  switcher.title = shownRoot = project.root;
  switcher.hidden = false;
}

function switchProject() {
  const section = SECTIONS.find(({ also }) => also === location.pathname)?.path ?? location.pathname;
  shownRoot = switcher.value;
  go(withParams(section, { project: switcher.value, q: currentParams().q }));
}

function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (page.dataset.theme || system) === "dark" ? "light" : "dark";
  page.dataset.theme = chosen === system ? "" : chosen;
  withStorage(() => localStorage.setItem("theme", page.dataset.theme));
}
