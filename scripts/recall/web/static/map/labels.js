// Choosing which nodes are named, so that no name covers another, or a node.

const HEIGHT = 15;
const GAP = 4;
const CONTROLS = { width: 52, height: 128 }; // the zoom buttons, in the bottom right corner

const boxAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });

const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

/**
 * `marks` are `{ x, y, radius, width }` on the screen, the most important first. Gives for each the place where its
 * label starts, or null. The first `insistent` may cover nodes if they must, though never another label.
 */
export function placeLabels(marks, { width: right, height: bottom, insistent, most }) {
  const nodes = marks.map(({ x, y, radius }) => boxAt(x - radius, y - radius, 2 * radius, 2 * radius));
  const labels = [{ left: right - CONTROLS.width, top: bottom - CONTROLS.height, right, bottom }];
  const isInside = (box) => box.left > GAP && box.top > 0 && box.right < right - GAP && box.bottom < bottom;
  const isClear = (box, others) => !others.some((other) => overlap(box, other));
  return marks.map((mark, place) => {
    if (labels.length > most) return null;
    const free = candidates(mark).filter((box) => isInside(box) && isClear(box, labels));
    const box = free.find((each) => isClear(each, nodes)) ?? (place < insistent ? free[0] : null);
    if (!box) return null;
    labels.push({ ...box, left: box.left - GAP, right: box.right + GAP });
    return { x: box.left, y: box.top + HEIGHT / 2 };
  });
}

function candidates({ x, y, radius, width }) {
  const reach = radius + GAP;
  const corners = [
    [x + reach, y - HEIGHT / 2],
    [x - reach - width, y - HEIGHT / 2],
    [x - width / 2, y + reach - 2],
    [x - width / 2, y - reach - HEIGHT + 2],
    [x - radius, y + reach - 2],
    [x + radius - width, y + reach - 2],
  ];
  return corners.map(([left, top]) => boxAt(left, top, width, HEIGHT));
}
