// Moves an object by mouse, touch or keys, and tells the server every step.

import { $ } from "./dom.js";
import { ask, lookOf, on, state, tell, update } from "./link.js";
import { camera, redraw } from "./table.js";

// Metres a second: up and down, and under the arrow keys.
const RISING = 0.4;
const WALKING = 0.22;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const arrows = new Set();
const fingers = new Set(); // those that touch the table beside the one that drags
let [shift, height] = [false, 0.1];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const lifting = () => shift || fingers.size > 0 || $("#lift").ariaPressed === "true";
const level = (hand) => (lifting() ? Math.max(height, hand.base) : lookOf(hand.id).size[2] / 2);

function grab(id, pointer) {
  const [x, y, z] = new Map(state.scene.places).get(id);
  const now = performance.now();
  const hand = { id, pointer, from: [x, y], at: [x, y], z, base: z, began: now, sampled: now };
  update({ hand });
  ask("grab", { thing: id, take: state.view !== "command" }).then((ok) => {
    hand.granted = ok;
    if (!ok && state.hand === hand) update({ hand: null });
  });
  requestAnimationFrame(function tick() {
    if (state.hand !== hand) return;
    // A pointer sends its own samples while it moves.
    const patience = hand.z === level(hand) ? 80 : 20;
    if (!pointer || performance.now() - hand.sampled > patience) sample();
    requestAnimationFrame(tick);
  });
}

function moveTo(at) {
  state.hand.at = at.map((value, i) => clamp(value, state.area.low[i], state.area.high[i]));
}

function walk([right, down], metres) {
  const step = camera.across(right, down * camera.into);
  moveTo(state.hand.at.map((value, i) => value + metres * camera.scale * step[i]));
}

function sample() {
  const { hand } = state;
  const now = performance.now();
  const seconds = Math.min(now - hand.sampled, 100) / 1000;
  for (const key of arrows) walk(ARROWS[key], WALKING * seconds);
  hand.z = clamp(level(hand), hand.z - RISING * seconds, hand.z + RISING * seconds);
  hand.sampled = now;
  tell("drag", { to: [...hand.at, hand.z], time: (now - hand.began) / 1000 });
  redraw();
}

function drop(action = "drop") {
  if (!state.hand) return;
  if (action === "drop") sample();
  tell(action);
  arrows.clear();
  const byTouch = state.hand.pointer?.type === "touch";
  update({ hand: null, dropped: { byTouch } });
}

$("#table").addEventListener("pointerdown", (event) => {
  const handle = event.target.closest("[data-thing]");
  shift = event.shiftKey;
  if (state.hand?.pointer) fingers.add(event.pointerId);
  else if (handle && !handle.disabled && event.button === 0) {
    drop();
    handle.setPointerCapture(event.pointerId);
    const { pointerId: id, pointerType: type, clientX: x, clientY: y } = event;
    grab(handle.dataset.thing, { id, type, x, y });
  }
});

addEventListener("pointermove", (event) => {
  const { pointer, from } = state.hand ?? {};
  if (pointer?.id !== event.pointerId) return;
  shift = event.shiftKey;
  const way = camera.across(event.clientX - pointer.x, event.clientY - pointer.y);
  moveTo(from.map((value, i) => value + way[i]));
  sample();
});

for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, (event) => {
    fingers.delete(event.pointerId);
    if (state.hand?.pointer?.id === event.pointerId) drop(ending === "pointerup" ? "drop" : "cancel");
  });
}

$("#table").addEventListener("wheel", (event) => {
  if (!state.hand) return;
  event.preventDefault();
  height = clamp(height - 0.01 * Math.sign(event.deltaY || event.deltaX), 0.05, 0.2);
}, { passive: false });
$("#table").addEventListener("contextmenu", (event) => state.hand && event.preventDefault());

$("#handles").addEventListener("keydown", (event) => {
  const id = event.target.dataset.thing;
  if (event.key === "Enter" || event.key === " ") {
    if (!event.repeat) state.hand ? drop() : grab(id, null);
  } else if (event.key in ARROWS && !state.hand?.pointer) {
    if (!state.hand) grab(id, null);
    if (!event.repeat) walk(ARROWS[event.key], 0.01);
    arrows.add(event.key);
  } else return;
  event.preventDefault();
});
$("#handles").addEventListener("focusout", () => state.hand?.pointer || drop());

addEventListener("keydown", (event) => {
  shift = event.shiftKey;
  if (event.key === "Escape") drop("cancel");
});
addEventListener("keyup", (event) => {
  shift = event.shiftKey;
  arrows.delete(event.key);
});
addEventListener("blur", () => drop());

$("#lift").onclick = () => ($("#lift").ariaPressed = $("#lift").ariaPressed !== "true");
$("#record").onclick = () => ask("record", { on: !state.recording });
$("#arrange").onclick = () => ask("arrange");

on("online scene", () => {
  const { hand, online, scene } = state;
  if (hand && (!online || (hand.granted && scene.held !== hand.id))) update({ hand: null });
});
on("setup knowledge recording", () => {
  const { drawn } = state.setup;
  $("#lift").hidden = !drawn || state.knowledge.dimension === 2;
  $("#keys").hidden = !drawn;
  $("#record").ariaPressed = state.recording;
  $("#record span").textContent = state.recording ? "End take" : "Record";
  $("#arrange span").textContent = drawn ? "Rearrange" : "Fit view";
});
