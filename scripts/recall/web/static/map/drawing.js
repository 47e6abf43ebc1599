// The graph as SVG. Zooming moves nodes apart and leaves text its size, so more names find room.

import { svg } from "../dom.js";
import { baseName } from "../format.js";
import { createCamera } from "./camera.js";
import { placeLabels } from "./labels.js";

const LONGEST_LABEL = 30;
const REACH_PIXELS = 16;
const PIXELS_PER_LABEL = 11000;
const ALWAYS_NAMED = 4;
const IMPORTANCE = { note: 2, file: 1.2, session: 1 };

// Each kind has a shape as well as a colour. They are drawn with a radius of 1.
const SHAPES = {
  note: "M0-1.25L1.25 0 0 1.25-1.25 0z",
  session: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  file: "M-.8-.8h1.6v1.6h-1.6z",
};

const shape = (name, kind) => svg(name, { d: SHAPES[kind], "data-kind": kind });

export const symbol = (kind) =>
  svg("svg.symbol", { viewBox: "-1.5 -1.5 3 3", "aria-hidden": "true" }, shape("path", kind));

export const byImportance = (nodes) => nodes.toSorted((one, other) => importance(other) - importance(one));

const importance = (node) => IMPORTANCE[node.kind] * (node.neighbours.length + 0.5);

/** `picked` is called with the node that the user pressed, or with null. */
export function createDrawing(nodes, links, picked) {
  const ranked = byImportance(nodes);
  const parts = new Map(ranked.map((node) => [node, partsOf(node)]));
  const [lines, litLines] = [svg("path.links"), svg("path.links.lit")];
  const each = (name) => [...parts.values()].map((part) => part[name]);
  const description = `${nodes.length} notes, files and sessions. The arrow keys pan; plus and minus zoom. The list beside it has the same links.`;
  const attributes = { role: "img", "aria-label": description, tabindex: 0 };
  const element = svg("svg.graph", attributes, lines, litLines, each("shape"), each("label"));
  const camera = createCamera(element, { moved: schedule, tapped: (event) => picked(nearest(event)) });
  let [selected, hovered, matching, frame] = [null, null, null, 0];

  function nearest(event) {
    const [x, y] = camera.within(event);
    const distance = (node) => Math.hypot(parts.get(node).x - x, parts.get(node).y - y);
    const closest = nodes.reduce((best, node) => (distance(node) < distance(best) ? node : best));
    return distance(closest) < REACH_PIXELS ? closest : null;
  }

  function schedule() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  function draw() {
    const centre = hovered ?? selected;
    const lit = centre ? [centre, ...byImportance(centre.neighbours)] : matching;
    const size = Math.min(Math.max(camera.scale() ** 0.5, 0.55), 1.3);
    // All are measured before any is changed, or the browser would lay out the picture once for each.
    for (const part of parts.values()) part.width ??= part.label.getComputedTextLength();
    for (const [node, part] of parts) {
      [part.x, part.y] = camera.project(node);
      part.radius = size * Math.min(3.2 + 1.1 * Math.sqrt(node.neighbours.length), 10);
      part.shape.setAttribute("transform", `translate(${part.x} ${part.y}) scale(${part.radius})`);
      part.shape.classList.toggle("dim", Boolean(lit) && !lit.includes(node));
      part.label.classList.toggle("centre", node === centre);
      part.shape.classList.toggle("selected", node === selected);
    }
    const path = (some) =>
      some.map((ends) => `M${ends.map((end) => `${parts.get(end).x} ${parts.get(end).y}`).join("L")}`).join("");
    lines.setAttribute("d", path(links));
    lines.classList.toggle("dim", Boolean(lit));
    litLines.setAttribute("d", path(links.filter((ends) => ends.includes(centre))));
    showLabels(lit);
  }

  function showLabels(lit) {
    const [width, height] = [element.clientWidth, element.clientHeight];
    const isOnScreen = ({ x, y }) => x > 0 && y > 0 && x < width && y < height;
    const marks = (lit ?? ranked).map((node) => parts.get(node)).filter(isOnScreen);
    const most = lit ? Infinity : (width * height) / PIXELS_PER_LABEL;
    const insistent = lit ? Infinity : Math.min(ALWAYS_NAMED, most / 10);
    const places = placeLabels(marks, { width, height, most, insistent });
    for (const label of each("label")) label.classList.remove("placed");
    marks.forEach(({ label }, place) => {
      if (!places[place]) return;
      label.classList.add("placed");
      label.setAttribute("transform", `translate(${places[place].x} ${places[place].y})`);
    });
  }

  function hover(node) {
    if (node === hovered) return;
    hovered = node;
    element.classList.toggle("pointing", Boolean(node));
    schedule();
  }

  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && !event.buttons) hover(nearest(event));
  });
  element.addEventListener("pointerleave", () => hover(null));
  return {
    element,
    camera,
    hover,
    /** Brings out a node with its neighbours or, without one, the nodes that match a filter. */
    highlight(node, matches) {
      [selected, matching, hovered] = [node, matches, null];
      schedule();
    },
  };
}

function partsOf({ kind, label }) {
  const name = kind === "file" && !label.includes("*") ? baseName(label) : label;
  const start = [...name].slice(0, LONGEST_LABEL - 1).join("");
  const text = [...name].length > LONGEST_LABEL ? `${start.trimEnd()}…` : name;
  return { shape: shape("path.node", kind), label: svg("text", { "data-kind": kind }, text) };
}
