// Draws the table, and keeps a button over each object for pointers, keys and screen readers.

import { Camera, viewpoint } from "./camera.js";
import { $, fill, h, points, s } from "./dom.js";
import { lookOf, on, state } from "./link.js";
import { SIZE, arm, halo, prism, shadow, slab } from "./shapes.js";

const table = $("#table");
const [ground, scenery] = [s("g"), s("g")];
$("#table svg").append(ground, scenery);
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const shown = new Map(); // each object's place as it is drawn, and its button
let view, frame, before, groundDrawn;
export let camera;

export function redraw() {
  frame ??= requestAnimationFrame(draw);
}

/** Moves `values` a share of the way to `goals`, and draws again until they are there. */
function ease(values, goals, share, close) {
  for (const key of Object.keys(goals)) {
    const gap = goals[key] - values[key];
    values[key] = Math.abs(gap) < close ? goals[key] : values[key] + share * gap;
    if (values[key] !== goals[key]) redraw();
  }
}

function draw(now) {
  frame = null;
  if (!state.setup || !table.clientWidth) return;
  const share = calm.matches ? 1 : 1 - Math.exp(-Math.min(now - (before ?? 0), 50) / 70);
  before = now;
  const withArm = Boolean(state.posture) && (state.view === "command" || Boolean(state.activity));
  const goal = viewpoint(withArm, state.knowledge.dimension === 2);
  ease((view ??= { ...goal }), goal, share, 0.01);
  const setting = [view, state.area, table.clientWidth, table.clientHeight];
  if (JSON.stringify(setting) !== groundDrawn) {
    groundDrawn = JSON.stringify(setting);
    camera = new Camera(...setting);
    fill(ground, slab(camera));
  }
  follow(state.scene.held || state.activity || !state.setup.drawn ? 1 : share);
  table.classList.toggle("performing", Boolean(state.activity) && !/planning|waiting/.test(state.activity.phase));
  table.dataset.still = frame === null;

  const axes = new Map(state.scene.axes);
  const things = [...shown].map(([id, { place }]) => ({ id, place, look: lookOf(id), axes: axes.get(id) }));
  const solids = things.map((thing) => [
    camera.depth(thing.place),
    prism(camera, thing, state.scene.stale.includes(thing.id)),
  ]);
  if (withArm && view.arm > 0.7) solids.push(...arm(camera, state.posture));
  const take = withArm || state.view === "command" || leftBehind(state.take) ? null : state.take;
  const { landmark, second_landmark } = state.prompt ?? take ?? {};
  const landmarks = withArm ? [] : things.filter(({ id }) => id === landmark || id === second_landmark);
  fill(scenery,
    things.map((thing) => shadow(camera, thing)),
    landmarks.map((thing) => halo(camera, thing)),
    path(take?.trail.map(([x, y]) => [x, y, camera.floor]), "trail-shadow"),
    path(invitation(), "rest invitation"),
    path(state.plan, "rest"),
    path(take?.trail, "trail"),
    take?.moving && path(take.rest, "rest"),
    solids.sort((a, b) => b[0] - a[0]).map(([, solid]) => solid));
  for (const thing of things) placeHandle(thing);
}

/** Whether the objects have been arranged anew since this take. */
function leftBehind(take) {
  if (!take || take.moving) return false;
  const [[x, y], [u, v] = []] = [take.trail.at(-1), shown.get(take.trajector)?.place];
  return !(Math.hypot(x - u, y - v) < SIZE);
}

/** For a newcomer, something to trace: from the first object round the second. */
function invitation() {
  const { setup, view, knowledge, take, hand, prompt, scene } = state;
  const untouched = !(knowledge.lessons || take || hand || prompt);
  if (!setup.drawn || view !== "teach" || !untouched || scene.places.length < 2) return null;
  const [[x, y, z], [u, v]] = scene.places.map(([, place]) => place);
  return Array.from({ length: 30 }, (_, i) => {
    const [along, aside] = [0.9 * (1 - Math.cos(i / 9.5)), 0.11 * Math.sin(i / 9.5)];
    return [x + along * (u - x) + aside, y + along * (v - y), z];
  });
}

function path(list, kind) {
  if (!list?.length) return null;
  const flat = state.knowledge.dimension === 2 && kind !== "trail-shadow" && list !== state.plan;
  const line = list.map(([x, y, z]) => camera.project([x, y, flat || z == null ? camera.floor + SIZE / 2 : z]));
  const [cx, cy] = line.at(kind.startsWith("rest") ? -1 : 0);
  return s("g", { class: kind }, s("polyline", { points: points(line) }), s("circle", { cx, cy, r: 5 }));
}

/** The object in this tab's hand follows it without waiting for the server. */
function follow(share) {
  const places = new Map(state.scene.places);
  for (const [id, { handle }] of shown) {
    if (places.has(id)) continue;
    handle.remove();
    shown.delete(id);
  }
  for (const [id, place] of places) {
    if (!shown.has(id)) {
      const handle = h("button", { "data-thing": id, disabled: !state.setup.drawn }, h("span"));
      $("#handles").append(handle);
      shown.set(id, { place: [...place], handle });
    }
    const held = state.hand?.id === id;
    ease(shown.get(id).place, held ? [...state.hand.at, place[2]] : place, held ? 1 : share, 2e-4);
  }
}

function placeHandle({ id, place, look }) {
  const { handle } = shown.get(id);
  const [u, v] = camera.project(place);
  const size = Math.max(44, (Math.min(look.size[0], look.size[1]) + SIZE / 2) * camera.scale);
  const label = look.name.replace(/^the /, "") + (state.scene.stale.includes(id) ? " (hidden)" : "");
  if (handle.firstChild.textContent !== label) handle.firstChild.textContent = label;
  handle.style.translate = `${u - size / 2}px ${v - size / 2}px`;
  handle.style.width = handle.style.height = `${size}px`;
  handle.style.zIndex = Math.max(0, Math.round(100 * (place[2] - camera.floor)));
  handle.classList.toggle("aloft", place[2] - camera.floor > (look.size[2] + SIZE) / 2);
  handle.ariaPressed = state.hand?.id === id;
}

on("scene take posture plan area looks view hand activity knowledge prompt", redraw);
new ResizeObserver(redraw).observe(table);
