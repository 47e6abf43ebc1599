// Panning and zooming, by pointer, wheel, pinch and keyboard.

import { hasModifier } from "../dom.js";

const MARGIN = 40;
const CLOSEST = 6;
const CLOSEST_FIT = 3;
const DRAG_PIXELS = 4;
const KEY_PIXELS = 60;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** `moved` is called after every change, and `tapped(event)` for a press that was no drag. */
export function createCamera(surface, { moved, tapped }) {
  const pointers = new Map();
  let [left, top, scale, widest, travelled] = [0, 0, 1, 0, 0];

  function pan(x, y) {
    left += x;
    top += y;
    moved();
  }

  function zoom(factor, x = surface.clientWidth / 2, y = surface.clientHeight / 2) {
    const allowed = Math.min(Math.max(scale * factor, widest), CLOSEST) / scale;
    scale *= allowed;
    pan((x - left) * (1 - allowed), (y - top) * (1 - allowed));
  }

  function fit(nodes) {
    const range = (values) => [Math.min(...values), Math.max(...values)];
    const [west, east] = range(nodes.map(({ x }) => x));
    const [north, south] = range(nodes.map(({ y }) => y));
    const [width, height] = [surface.clientWidth, surface.clientHeight];
    scale = Math.min((width - 2 * MARGIN) / (east - west), (height - 2 * MARGIN) / (south - north), CLOSEST_FIT);
    widest = Math.min(widest || scale, scale / 2);
    left = (width - (west + east) * scale) / 2;
    top = (height - (north + south) * scale) / 2;
    moved();
  }

  function within({ clientX, clientY }) {
    const box = surface.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  function drag(event) {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const [x, y] = within(event);
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - before[0], y - before[1]);
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    const gap = ([fromX, fromY]) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
    if (other) zoom(gap([x, y]) / gap(before), ...other);
    else pan(x - before[0], y - before[1]);
  }

  surface.addEventListener("pointerdown", (event) => {
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, within(event));
    surface.setPointerCapture(event.pointerId);
  });
  surface.addEventListener("pointermove", drag);
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < DRAG_PIXELS) tapped(event);
  });
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-Math.max(Math.min(event.deltaY, 60), -60) / 200), ...within(event));
  });
  surface.addEventListener("keydown", (event) => {
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (hasModifier(event) || !(factor || ARROWS[event.key])) return;
    event.preventDefault();
    if (factor) zoom(factor);
    else pan(...ARROWS[event.key].map((direction) => direction * KEY_PIXELS));
  });

  return { zoom, fit, within, project: ({ x, y }) => [left + x * scale, top + y * scale], scale: () => scale };
}
