// The Teach view: a take, its sentence, and the prompted mode.

import { perform } from "./command.js";
import { $, count, fill, h, sentenceField } from "./dom.js";
import { ask, nameOf, on, state } from "./link.js";

const MADE_UP = ["blicks", "gorps", "daxes", "wugs", "meeks", "pilks", "zavs"];
const field = $("#sentence");
export const lesson = sentenceField(field);
let drawn, fresh, sending;

const finished = () => (state.take && !state.take.moving ? state.take : null);

/** The take's description, or else a made-up verb that is still free, and the span to type over. */
function suggestion({ trajector, landmark, second_landmark, sentence }) {
  const first = nameOf(trajector);
  const second = [landmark, second_landmark].filter(Boolean).map(nameOf).join(" and ");
  const free = (word) => !state.knowledge.verbs.some(({ pattern }) => pattern.includes(word));
  const quotes = sentence?.includes('"'); // an example, where a verb's words are known only by rote
  const text = sentence && !quotes ? sentence : `${first} ${MADE_UP.find(free) ?? "…"} ${second}`.trim();
  const between = text.startsWith(`${first} `) && text.endsWith(second);
  const end = text.length - (second ? second.length + 1 : 0);
  return between ? [text, first.length + 1, end] : [text, 0, text.length];
}

function showRoles(take) {
  const options = (ids) => ids.map((id) => h("option", { value: id }, nameOf(id)));
  const others = take.things.filter((id) => id !== take.trajector);
  fill($("#trajector"), options(take.things)).value = take.trajector;
  fill($("#landmark"), options(others), h("option", { value: "" }, "nothing")).value = take.landmark ?? "";
  const rest = others.filter((id) => id !== take.landmark);
  fill($("#second_landmark"), options(rest), h("option", { value: "" }, "nothing else")).value = take.second_landmark ?? "";
  $("#second").hidden = !take.landmark || !rest.length;
}

function showSteps(take) {
  const { prompt, setup, knowledge } = state;
  const how = !setup.drawn ? "Move a tracked object, then let everything rest."
    : knowledge.dimension === 2 ? "Drag an object on the table."
    : "Drag an object. To lift it, hold Shift, add a second finger, or switch on Lift.";
  $("#show .hint").textContent = take ? "That is your take." : how;
  $("#show .hint").hidden = Boolean(take && !prompt);
  $("#roles").hidden = !take || Boolean(prompt);
  $("#show").className = `step ${take ? "done" : "now"}`;
  $("#say").className = `step ${take ? "now" : ""}`;
  $("#learn").disabled = $("#redo").disabled = !take;

  const { latest, verbs } = knowledge;
  const verb = verbs.find(({ example }) => example.number === latest.number);
  const learned = verb && [h("b", {}, verb.pattern), ` has ${count(verb.examples, "example")}.`];
  fill($("#try .hint"), learned ?? "One example is enough to start with.");
  $("#try").className = `step ${latest && !take ? "now" : ""}`;
  $("#perform").disabled = !latest;
  $("#perform span").textContent = setup.drawn ? "Have the arm do it" : "Command the arm";
}

on("take prompt knowledge looks", () => {
  const { prompt, knowledge, looks } = state;
  const take = finished();
  const now = JSON.stringify([take?.name, take?.trajector, take?.landmark, take?.second_landmark, take?.sentence, prompt, knowledge.latest, knowledge.dimension, looks]);
  if (now === drawn) return;
  drawn = now;
  showSteps(take);
  if (take) showRoles(take);
  field.readOnly = Boolean(prompt);
  if (prompt) field.value = prompt.sentence;
  else if (lesson.typed()) field.value = sessionStorage.getItem(field.id);
  else {
    const [text, from, to] = take ? suggestion(take) : ["", 0, 0];
    field.value = text;
    field.setSelectionRange(from, to);
  }
  // A touch screen's keyboard would cover the table.
  if (take && fresh && state.view === "teach") field.focus({ preventScroll: true });
  if (take) fresh = false;
});
on("dropped", () => (fresh = !state.dropped.byTouch));

on("aside looks", () => {
  const rows = state.aside.map(({ name, trajector, seconds }) => {
    const time = name.replace(/^take-\d+-(\d\d)(\d\d)(\d\d).*/, "$1:$2:$3");
    return h("li", {},
      h("p", {}, nameOf(trajector), h("small", {}, `${time} · ${seconds.toFixed(1)} s`)),
      h("button", { click: () => ask("bring_back", { take: name }) }, "Bring back"),
      h("button", { class: "quiet", click: () => ask("discard", { takes: [name] }) }, "Discard"));
  });
  fill($("#aside ul"), rows);
  $("#aside").hidden = !rows.length;
  $("#aside summary small").textContent = `${count(rows.length, "take")} with no sentence yet`;
});
$("#clear").onclick = () => ask("discard", { takes: state.aside.map(({ name }) => name) });

on("prompt", () => {
  const { prompt } = state;
  $("#round").hidden = $("#playing").hidden = !prompt;
  $("#prompts").hidden = $("#objects").hidden = $("#say .mic").hidden = Boolean(prompt);
  $("#say label").textContent = prompt ? "Keep it" : "Say what you did";
  if (!prompt) return;
  $("main").scrollTop = 0;
  const { turn, rounds, performer } = prompt;
  fill($("#round p"), h("b", {}, `Prompt ${turn} of ${rounds}`), h("span", {}, performer));
  $("#round progress").value = (turn - 1) / rounds;
});

$("#lesson").onsubmit = async (event) => {
  event.preventDefault();
  if (sending) return;
  const sentence = field.value;
  sending = true;
  const taught = await ask("teach", { sentence, shown: finished()?.name });
  sending = false;
  if (taught && field.value === sentence && !state.prompt) lesson.write("");
};

// Only the role that is changed is marked, with those before it where it makes no sense alone.
$("#roles").onchange = ({ target: { id, value } }) => {
  const { name, trajector, landmark } = state.take;
  const marks = { [id]: value || null };
  if (!value) marks.trajector = trajector;
  if (id === "second_landmark") marks.landmark = landmark;
  ask("choose", { marks, shown: name });
};

on("notes", () => {
  $("#notes").textContent = state.notes.join(" ");
  $("#notes").hidden = !state.notes.length;
});

$("#deal").onsubmit = (event) => {
  event.preventDefault();
  ask("play", Object.fromEntries(new FormData(event.target)));
};
$("#redo").onclick = () => ask("redo", { shown: finished()?.name });
$("#skip").onclick = () => ask("skip");
$("#quit").onclick = () => ask("skip", { rest: true });
$("#perform").onclick = () => perform(state.knowledge.latest);
