// The Watch view: each verb's probability, and the QTC relation in words.

import { $, bar, fill, h, percent, signs } from "./dom.js";
import { nameOf, on, state } from "./link.js";

const DISTANCE = { "-": "toward", 0: "same distance", "+": "away" };
const SIDE = { "-": "to the left", 0: "neither side", "+": "to the right" };
const HEIGHT = { "-": "sinking", 0: "level", "+": "rising" };
let frame;

function ranking() {
  const { take, knowledge } = state;
  if (!knowledge.verbs.length) {
    return h("p", { class: "hint" }, "There are no verbs to choose from. ", h("a", { href: "#teach" }, "Teach one"), ", then come back.");
  }
  const known = new Map(knowledge.verbs.map((verb) => [verb.action, verb.pattern]));
  const guesses = take?.ranking.length ? take.ranking : knowledge.verbs.slice(0, 8);
  const unfamiliar = take && !take.moving && !take.sentence;
  // In the verbs' own order, so that the bars move and the words stay put.
  const rows = guesses.toSorted((a, b) => a.action.localeCompare(b.action)).map(({ action, probability }) =>
    h("li", { class: action === take?.ranking[0]?.action && !unfamiliar && "best" },
      h("span", {}, known.get(action) ?? action),
      h("output", {}, probability === undefined ? "–" : percent(probability)),
      bar(probability ?? 0)));
  const none = take?.ranking.length > 0 &&
    h("li", {}, h("span", {}, "None of these"), h("output", {}, percent(take.unknown)), bar(take.unknown));
  return [h("ul", {}, rows, none), unfamiliar && take.ranking.length > 0 && h("p", { class: "advice" }, "None fits well. These are only the nearest.")];
}

function relation() {
  const { trajector, landmark, second_landmark, relations = [] } = state.take ?? {};
  const now = relations.at(-1);
  if (!now) return h("p", { class: "hint" }, "Move an object to see how it relates to another.");
  const cell = (i, words) => h("div", { class: now[i] === "0" && "zero" }, h("b", {}, signs(now[i])), words[now[i]]);
  const mover = (id, ...cells) => id && [h("h3", {}, nameOf(id)), h("div", { class: "cells" }, cells)];
  return [
    mover(trajector, cell(0, DISTANCE), cell(2, SIDE), now[4] && cell(4, HEIGHT)),
    mover(landmark, cell(1, DISTANCE), cell(3, SIDE)),
    second_landmark && h("p", { class: "hint" }, `The second landmark is ${nameOf(second_landmark)}.`),
    h("h3", {}, "States so far"),
    h("ol", { class: "states" }, relations.map((one) => h("li", {}, signs(one)))),
  ];
}

on("take knowledge view looks", () => {
  if (state.view !== "watch") return;
  frame ??= requestAnimationFrame(() => {
    frame = null;
    fill($("#ranking"), ranking());
    fill($("#relation"), relation());
  });
});
