// Map: notes, files and sessions as a graph, beside a list that does all that the picture does.

import { setParams, toFile, toNote, toSession } from "../address.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { capitalized, count, date, number } from "../format.js";
import { bindKeys, bindListKeys, intoList } from "../keys.js";
import { byImportance, createDrawing, symbol } from "../map/drawing.js";
import { layOut } from "../map/layout.js";
import { facts } from "../ui/facts.js";
import { searchField } from "../ui/filters.js";
import { icon, iconButton } from "../ui/icons.js";
import { attempt, empty, heading } from "../ui/states.js";

const LISTED_AT_FIRST = 200;
const OPENERS = {
  note: [toNote, "Open the note"],
  session: [toSession, "Read the session"],
  file: [toFile, "Why it is as it is"],
};

export async function map({ params, signal }) {
  const graph = await get("map", {}, signal);
  const about = graph.is_partial
    ? "The picture has the latest notes and sessions. You can find any in the list"
    : "How notes, files and sessions are tied together";
  if (!graph.nodes.length) {
    const nothing = empty("map", "Nothing to map yet", "It grows as sessions change files and you keep notes.");
    return { title: "Map", content: [heading("Map", about), nothing] };
  }
  const { nodes, links } = connected(graph);
  const drawn = byKey(nodes);
  let [listed, chosen, isWhole] = [byKey(byImportance(nodes)), null, false];
  const inPicture = (some) => some.map(({ key }) => drawn.get(key)).filter(Boolean);
  const drawing = createDrawing(nodes, links, (node) => select(node?.key));
  const details = h("div.map-details");
  const finder = searchField("Find on the map", { oninput: () => select(null), onkeydown: intoList(details) });
  const legend = h("div");

  /** The whole of a large project takes a while, so the picture opens without it. */
  const loadWhole = attempt(async () => {
    details.ariaBusy = "true";
    const whole = await get("map", { all: 1 }, signal).finally(() => (details.ariaBusy = null));
    [listed, isWhole] = [byKey(byImportance(connected(whole).nodes)), true];
    const hadFocus = details.contains(document.activeElement);
    select(chosen);
    if (hadFocus) details.querySelector("a, button")?.focus({ preventScroll: true });
  });

  function select(key) {
    const [node, everything] = [listed.get((chosen = key)), [...listed.values()]];
    const sought = finder.value.trim().toLowerCase();
    const matches = everything.filter(({ words }) => sought.split(/\s+/).every((word) => words.includes(word)));
    if ((key || sought) && !isWhole) loadWhole();
    const tally = (kind) =>
      h("span", symbol(kind), count(everything.filter((each) => each.kind === kind).length, kind));
    fill(legend, facts(Object.keys(OPENERS).map(tally)));
    drawing.highlight(drawn.get(node?.key), node || sought ? inPicture(node?.neighbours ?? matches) : null);
    setParams({ node: key });
    const close = () => choose(null);
    if (node) fill(details, summary(node, close), entries(byImportance(node.neighbours), "Nothing links to it yet."));
    else fill(details, entries(matches, details.ariaBusy ? "Looking…" : "Nothing here has those words."));
    if (graph.is_partial && !isWhole)
      details.append(h("button.button.more", { onclick: loadWhole }, "List everything"));
    details.scrollTop = 0;
  }

  function choose(node) {
    select(node?.key);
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
      heading("Map", about, legend),
      h("div.map-canvas.panel", drawing.element, zoom),
      h("section.map-panel.panel", { "aria-label": "Nodes" }, finder, details),
    ),
    shown() {
      layOut(nodes, links, drawing.element.clientWidth / drawing.element.clientHeight);
      select(params.node);
      const resizing = new ResizeObserver(() => drawing.camera.fit(nodes));
      resizing.observe(drawing.element);
      signal.addEventListener("abort", () => resizing.disconnect());
    },
  };
}

const byKey = (nodes) => new Map(nodes.map((node) => [node.key, node]));

function connected(graph) {
  const nodes = graph.nodes.map((node) => ({
    ...node,
    key: `${node.kind}:${node.id}`,
    label: (node.kind === "file" ? node.label : node.label.replaceAll("`", "")) || "Untitled",
    words: `${node.label} ${node.text}`.toLowerCase(),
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
