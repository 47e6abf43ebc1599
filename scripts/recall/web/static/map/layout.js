// Placing a graph's nodes: links pull, all nodes push apart, and the middle holds them. The same graph gives the same map.

const ROUNDS = 260;
const LINK_LENGTH = 34;
const PUSH = 130;
const HOLD = 0.07;
const DAMPING = 0.6;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Sets `x` and `y` on each node, which has `neighbours`. `aspect` is the width over the height to be filled. */
export function layOut(nodes, links, aspect) {
  const busiestFirst = nodes.toSorted((one, other) => other.neighbours.length - one.neighbours.length);
  const bodies = new Map(busiestFirst.map((node, place) => [node, bodyOnSpiral(place, node.neighbours.length)]));
  const all = [...bodies.values()];
  const springs = links.map((ends) => ends.map((end) => bodies.get(end)));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 0.01 ** (round / ROUNDS);
    pushApart(all, heat);
    pullTogether(springs, heat);
    for (const body of all) {
      body.dx = (body.dx - (body.x * HOLD * heat) / aspect) * DAMPING;
      body.dy = (body.dy - body.y * HOLD * heat * aspect) * DAMPING;
      body.x += body.dx;
      body.y += body.dy;
    }
  }
  for (const [node, { x, y }] of bodies) Object.assign(node, { x, y });
}

function bodyOnSpiral(place, links) {
  const [radius, angle] = [14 * Math.sqrt(place + 0.5), place * GOLDEN_ANGLE];
  const charge = 0.6 + 0.35 * Math.sqrt(links); // busy nodes need more room
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), dx: 0, dy: 0, charge, links };
}

function pushApart(bodies, heat) {
  for (let first = 0; first < bodies.length; first++) {
    const one = bodies[first];
    for (let second = first + 1; second < bodies.length; second++) {
      const other = bodies[second];
      const x = other.x - one.x;
      const y = other.y - one.y;
      const force = (PUSH * heat) / Math.max(x * x + y * y, 30);
      one.dx -= x * force * other.charge;
      one.dy -= y * force * other.charge;
      other.dx += x * force * one.charge;
      other.dy += y * force * one.charge;
    }
  }
}

/** A link between two busy nodes is long and weak, and of its ends the less busy one moves more: clusters stay apart. */
function pullTogether(springs, heat) {
  for (const [one, other] of springs) {
    const x = other.x + other.dx - one.x - one.dx;
    const y = other.y + other.dy - one.y - one.dy;
    const length = Math.hypot(x, y) || 1;
    const fewer = Math.min(one.links, other.links);
    const force = ((length - LINK_LENGTH * Math.sqrt(fewer)) / length) * (heat / fewer);
    const share = other.links / (one.links + other.links);
    one.dx += x * force * share;
    one.dy += y * force * share;
    other.dx -= x * force * (1 - share);
    other.dy -= y * force * (1 - share);
  }
}
