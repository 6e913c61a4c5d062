// Objects and the arm as SVG.

import { points, s } from "./dom.js";

export const SIZE = 0.04;

const polygon = (sides, radius, first = 0) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = first + (2 * Math.PI * i) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });

// Anticlockwise from above, in half sizes, with x away from the teacher.
const OUTLINES = {
  circle: polygon(28, 1.08),
  round: polygon(28, 1),
  triangle: polygon(3, 1.45, -0.62),
  rectangle: [[0.8, 1.15], [-0.8, 1.15], [-0.8, -1.15], [0.8, -1.15]],
  block: polygon(4, Math.SQRT2, Math.PI / 4),
  diamond: polygon(4, 1.25),
  pentagon: polygon(5, 1.15),
  hexagon: polygon(6, 1.15, Math.PI / 6),
};

/** Blocks all have one shape, so they bear a letter: that of their name's last word but one. */
const letter = ({ shape, name }) =>
  shape === "block" ? [...(name.split(" ").at(-2) ?? name)][0].toUpperCase() : "";

function ring(camera, outline, [x, y], z, radius = SIZE / 2) {
  return outline.map(([dx, dy]) => camera.project([x + radius * dx, y + radius * dy, z]));
}

const UPRIGHT = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** A point in the object's own axes, in half sizes, in the world. `axes` is its rotation matrix. */
function within({ look, place, axes = UPRIGHT }, point) {
  return axes.map((row, i) => row.reduce((sum, part, k) => sum + (part * point[k] * look.size[k]) / 2, place[i]));
}

/** Its outline at `level`, from -1 at its bottom to 1 at its top. */
const section = (thing, level, scale = 1) =>
  OUTLINES[thing.look.shape].map(([x, y]) => within(thing, [scale * x, scale * y, level]));

/** A small picture for lists. */
export function badge(look) {
  const corners = OUTLINES[look.shape].map(([x, y]) => [12 - 8 * y, 12 - 8 * x]);
  const attributes = { class: `badge ${look.colour}`, viewBox: "0 0 24 24", "aria-hidden": true };
  return s("svg", attributes, s("polygon", { points: points(corners) }));
}

export function prism(camera, thing, stale) {
  const { look, place } = thing;
  const drawn = (level, scale) => section(thing, level, scale).map((at) => camera.project(at));
  const [bottom, top] = [drawn(-1), drawn(1)];
  const sides = top.map((corner, i) => {
    const next = (i + 1) % top.length;
    const [[du, dv], [eu, ev]] = [top[next], bottom[i]].map(([u, v]) => [u - corner[0], v - corner[1]]);
    if (du * ev <= dv * eu) return null; // it faces away
    const side = s("polygon", { points: points([corner, top[next], bottom[next], bottom[i]]) });
    side.style.setProperty("--light", `${Math.round(74 + (13 * dv) / Math.hypot(du, dv))}%`);
    return side;
  });
  const end = camera.depth(within(thing, [0, 0, 1])) < camera.depth(place) ? 1 : -1; // that faces us
  const [x, y] = camera.project(within(thing, [0, 0, end]));
  const mark = s("text", { x, y, "font-size": camera.scale * Math.min(SIZE, look.size[0], look.size[1]) * 0.55 * camera.into }, letter(look));
  const lid = s("polygon", { class: "lid", points: points(end > 0 ? top : bottom) });
  const opening = look.open && end > 0 && s("polygon", { class: "opening", points: points(drawn(1, 0.84)) });
  return s("g", { class: `thing ${look.colour}${stale ? " stale" : ""}` }, sides, lid, opening, mark);
}

/** On the table, with a plumb line up to an object that is off it. */
export function shadow(camera, thing) {
  const { look, place } = thing;
  const grown = { ...thing, look: { ...look, size: look.size.map((side) => side + 0.16 * SIZE) } };
  const outline = section(grown, 0).map(([x, y]) => camera.project([x, y, camera.floor]));
  const plumb = [camera.floor, place[2]].map((z) => camera.project([place[0], place[1], z]));
  return [
    s("polygon", { class: "shadow", points: points(outline) }),
    s("polyline", { class: "plumb", points: points(plumb) }),
  ];
}

export function halo(camera, { look, place }) {
  const radius = Math.hypot(look.size[0], look.size[1]) / 2 + SIZE / 4;
  const circle = ring(camera, OUTLINES.circle, place, camera.floor, radius);
  return s("polygon", { class: "halo", points: points(circle) });
}

export function slab(camera) {
  const top = camera.corners.map((at) => camera.project(at));
  const under = top.map(([u, v]) => [u, v + 10]);
  const [[x0, y0, z], , [x1, y1]] = camera.corners;
  const step = 0.05 * 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(x1 - x0, y1 - y0) / 1.5)));
  let dots = "";
  for (let x = Math.ceil(x0 / step + 0.2) * step; x < x1 - step / 5; x += step) {
    for (let y = Math.ceil(y0 / step + 0.2) * step; y < y1 - step / 5; y += step) {
      dots += `M${points([camera.project([x, y, z])])}h0`;
    }
  }
  return [
    s("polygon", { class: "edge", points: points(under) }),
    s("polygon", { class: "top", points: points(top) }),
    s("path", { class: "dots", d: dots }),
  ];
}

/** Its parts with their depths, so that an object can come between the fingers. */
export function arm(camera, { chain, fingers }) {
  const limb = (from, to, metres, kind) => {
    const line = { points: points([from, to].map((at) => camera.project(at))) };
    const width = metres * camera.scale;
    return s("g", { class: kind },
      s("polyline", { ...line, class: "outline", "stroke-width": width + 3 }),
      s("polyline", { ...line, "stroke-width": width }));
  };
  const joints = chain.filter((at, i) => !i || Math.hypot(...at.map((v, k) => v - chain[i - 1][k])) > 0.01);
  const widths = joints.map((_, i) => 0.085 - (0.045 * i) / (joints.length - 1));
  const foot = [0, 0.025].map((z) => points(ring(camera, OUTLINES.circle, chain[0], z, 0.07)));
  const body = [
    foot.map((outline) => s("polygon", { class: "foot", points: outline })),
    joints.slice(1).map((at, i) => [
      limb(i ? joints[i] : [0, 0, 0.06], at, widths[i + 1], "link"),
      i > 0 && limb(joints[i], joints[i], widths[i] * 0.42, "joint"),
    ]),
    limb(fingers[1], fingers[2], 0.02, "joint"),
  ];
  const finger = (tip, root) => [camera.depth(tip), limb(root, tip, 0.009, "joint")];
  return [finger(fingers[0], fingers[1]), finger(fingers[3], fingers[2]), [-Infinity, s("g", {}, body)]];
}
