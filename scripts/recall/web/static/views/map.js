// Map: notes, files and sessions as a graph, beside a list that does all that the picture does.

import { setParams, toFile, toNote, toSession } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized, count, date } from "../format.js";
import { bindKeys, bindListKeys } from "../keys.js";
import { byImportance, createDrawing, symbol } from "../map/drawing.js";
import { layOut } from "../map/layout.js";
import { facts } from "../ui/facts.js";
import { icon, iconButton } from "../ui/icons.js";
import { empty, heading } from "../ui/states.js";

const OPENERS = {
  note: [toNote, "Open the note"],
  session: [toSession, "Read the session"],
  file: [toFile, "Sessions that changed it"],
};

export async function map({ params, signal }) {
  const graph = await get("map", {}, signal);
  const about = graph.is_partial
    ? "The latest notes and sessions, and the files that tie them together"
    : "How notes, files and sessions are tied together";
  if (!graph.nodes.length) {
    return {
      title: "Map",
      content: [
        heading("Map", about),
        empty("map", "Nothing to map yet", "It grows as sessions change files and you keep notes."),
      ],
    };
  }
  const { nodes, links } = connected(graph);
  const drawing = createDrawing(nodes, links, select);
  const finder = h("input", {
    type: "search",
    placeholder: "Find on the map",
    "aria-label": "Find on the map",
    oninput: () => select(null),
  });
  const details = h("div.map-details");

  function select(node) {
    const sought = finder.value.trim().toLowerCase();
    const matches = byImportance(nodes).filter(({ label }) => label.toLowerCase().includes(sought));
    drawing.highlight(node, sought ? matches : null);
    setParams({ node: node?.key });
    fill(
      details,
      node
        ? [summary(node, () => choose(null)), entries(byImportance(node.neighbours), "Nothing links to it yet.")]
        : entries(matches, "Nothing here has that name."),
    );
    details.scrollTop = 0;
  }

  function choose(node) {
    select(node);
    drawing.camera.fit(node ? [node, ...node.neighbours] : nodes);
    details.querySelector("a, button")?.focus({ preventScroll: true });
  }

  function entries(some, otherwise) {
    const pointing = (node) => ({
      onpointerenter: () => drawing.hover(node),
      onpointerleave: () => drawing.hover(null),
    });
    const entry = (node) =>
      h(
        "button.map-entry",
        { onclick: () => choose(node), "data-item": true, title: node.label, ...pointing(node) },
        symbol(node.kind),
        h("span.unseen", `${node.kind}:`),
        h("span.clipped", listed(node)),
      );
    return some.length ? some.map(entry) : h("p.footnote", otherwise);
  }

  const legend = Object.keys(OPENERS).map((kind) =>
    h("span", symbol(kind), count(nodes.filter((node) => node.kind === kind).length, kind)),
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
      select(nodes.find(({ key }) => key === params.node) ?? null);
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
function listed({ kind, label }) {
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
