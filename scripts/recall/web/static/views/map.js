// Map: notes, files and sessions as a graph, beside a list that does all that the picture does.

import { setParams, toFile, toNote, toSession } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized, count, date, number } from "../format.js";
import { bindKeys, bindListKeys } from "../keys.js";
import { byImportance, createDrawing, symbol } from "../map/drawing.js";
import { layOut } from "../map/layout.js";
import { facts } from "../ui/facts.js";
import { searchField } from "../ui/filters.js";
import { icon, iconButton } from "../ui/icons.js";
import { empty, heading } from "../ui/states.js";

const LISTED_AT_FIRST = 200;
const OPENERS = {
  note: [toNote, "Open the note"],
  session: [toSession, "Read the session"],
  file: [toFile, "Why it is as it is"],
};

export async function map({ params, signal }) {
  const [graph, whole] = await Promise.all([get("map", {}, signal), get("map", { all: 1 }, signal)]);
  const about = graph.is_partial
    ? "The picture has the latest notes and sessions. The list has everything"
    : "How notes, files and sessions are tied together";
  if (!graph.nodes.length) {
    const nothing = empty("map", "Nothing to map yet", "It grows as sessions change files and you keep notes.");
    return { title: "Map", content: [heading("Map", about), nothing] };
  }
  const { nodes, links } = connected(graph);
  const everything = byImportance(connected(whole).nodes);
  const [listed, drawn] = [everything, nodes].map((some) => new Map(some.map((node) => [node.key, node])));
  const inPicture = (some) => some.map(({ key }) => drawn.get(key)).filter(Boolean);
  const drawing = createDrawing(nodes, links, (node) => select(listed.get(node?.key)));
  const finder = searchField("Find on the map", { oninput: () => select(null) });
  const details = h("div.map-details");

  function select(node) {
    const sought = finder.value.trim().toLowerCase();
    const matches = everything.filter(({ label }) => label.toLowerCase().includes(sought));
    drawing.highlight(drawn.get(node?.key), node || sought ? inPicture(node?.neighbours ?? matches) : null);
    setParams({ node: node?.key });
    const close = () => choose(null);
    if (node) fill(details, summary(node, close), entries(byImportance(node.neighbours), "Nothing links to it yet."));
    else fill(details, entries(matches, "Nothing here has that name."));
    details.scrollTop = 0;
  }

  function choose(node) {
    select(node);
    const near = node ? inPicture([node, ...node.neighbours]) : [];
    drawing.camera.fit(near.length ? near : nodes);
    details.querySelector("a, button")?.focus({ preventScroll: true });
  }

  function entries(some, otherwise) {
    const pointing = (node) => ({
      onpointerenter: () => drawing.hover(drawn.get(node.key)),
      onpointerleave: () => drawing.hover(null),
    });
    const entry = (node) =>
      h(
        "button.map-entry",
        { onclick: () => choose(node), "data-item": true, title: node.label, ...pointing(node) },
        symbol(node.kind),
        h("span.unseen", `${node.kind}:`),
        h("span.clipped", nameOf(node)),
      );
    function showRest() {
      const rest = some.slice(LISTED_AT_FIRST).map(entry);
      more.replaceWith(...rest);
      rest[0].focus();
    }
    const more = h("button.button.more", { onclick: showRest }, `Show all ${number(some.length)}`);
    if (!some.length) return h("p.footnote", otherwise);
    return [some.slice(0, LISTED_AT_FIRST).map(entry), some.length > LISTED_AT_FIRST && more];
  }

  const legend = Object.keys(OPENERS).map((kind) =>
    h("span", symbol(kind), count(everything.filter((node) => node.kind === kind).length, kind)),
  );
  const zoom = h(
    "div.zoom",
    iconButton("plus", "Zoom in", () => drawing.camera.zoom(1.5)),
    iconButton("minus", "Zoom out", () => drawing.camera.zoom(1 / 1.5)),
    iconButton("fit", "Show everything", () => drawing.camera.fit(nodes)),
  );
  bindListKeys(details, signal);
  bindKeys({ Escape: () => choose(null) }, signal);
  return {
    title: "Map",
    content: h(
      "div.map",
      heading("Map", about, facts(legend)),
      h("div.map-canvas.panel", drawing.element, zoom),
      h("section.map-panel.panel", { "aria-label": "Nodes" }, finder, details),
    ),
    shown() {
      layOut(nodes, links, drawing.element.clientWidth / drawing.element.clientHeight);
      select(listed.get(params.node));
      const resizing = new ResizeObserver(() => drawing.camera.fit(nodes));
      resizing.observe(drawing.element);
      signal.addEventListener("abort", () => resizing.disconnect());
    },
  };
}

function connected(graph) {
  const nodes = graph.nodes.map((node) => ({
    ...node,
    key: `${node.kind}:${node.id}`,
    label: node.label || "Untitled",
    neighbours: [],
  }));
  const links = graph.links.map((ends) => ends.map((end) => nodes[end]));
  for (const [one, other] of links) {
    one.neighbours.push(other);
    other.neighbours.push(one);
  }
  return { nodes, links };
}

/** A file's own name comes first, since the end of a long path would be cut off. */
function nameOf({ kind, label }) {
  const cut = kind === "file" && !label.includes("*") ? label.lastIndexOf("/") : -1;
  return cut > 0 ? [label.slice(cut + 1), h("small", label.slice(0, cut))] : label;
}

function summary({ kind, id, label, time, neighbours }, close) {
  const [addressOf, invitation] = OPENERS[kind];
  return h(
    "div.map-summary",
    facts(h("span", symbol(kind), capitalized(kind)), date(time), count(neighbours.length, "link")),
    h("h2", label),
    h(
      "div.actions",
      !(kind === "file" && id.includes("*")) && h("a.button", { href: addressOf(id) }, icon("source"), invitation),
      iconButton("cross", "Back to everything", close),
    ),
  );
}
