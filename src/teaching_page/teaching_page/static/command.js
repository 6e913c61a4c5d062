// The Command view: what was said, what the arm answered, and how far it has got.

import { $, capital, fill, h, sentenceField } from "./dom.js";
import { ask, on, state } from "./link.js";

const order = sentenceField($("#words"));

/** On the page's own table this sets the scene and starts. A graph's arm waits to be told. */
export async function perform({ sentence, trajector, landmark, second_landmark }) {
  location.hash = "command";
  if (!state.setup.drawn) return order.write(sentence);
  if (await ask("arrange", { first: [trajector, landmark, second_landmark ?? null] })) await ask("command", { sentence });
}

$("#order").onsubmit = async (event) => {
  event.preventDefault();
  if (await ask("command", { sentence: $("#words").value })) order.write("");
};
$("#confirm").onclick = () => ask("confirm");
$("#release").onclick = () => ask("release");

on("log view", () => {
  const list = $("#log");
  const lines = state.log.map(({ number, who, text }) =>
    list.querySelector(`[value="${number}"]`) ?? h("li", { class: who, value: number }, text));
  const hint = h("li", { class: "hint" }, "Its answers appear here. Stop, or Esc, halts it at any time.");
  for (const old of [...list.children]) if (!lines.includes(old)) old.remove();
  list.append(...(lines.length ? lines.filter((line) => !line.parentNode) : [hint]));
  list.scrollTop = list.scrollHeight;
});
on("online", () => state.online || fill($("#log"))); // a new server numbers its lines anew

on("activity", () => {
  const { activity, setup } = state;
  const waiting = activity?.phase === "waiting";
  $("#activity").hidden = !activity || waiting;
  $("#confirm").hidden = !waiting;
  $("#send").disabled = $("#release").disabled = Boolean(activity);
  $("#release").hidden = setup.drawn;
  $("#activity p").textContent = activity ? `${capital(activity.phase)}…` : "";
  $("#activity progress").value = activity?.progress ?? 0;
});

on("knowledge", () => {
  const choose = (sentence) => () => {
    order.write(sentence);
    $("#words").focus();
  };
  const examples = state.knowledge.verbs.map(({ example: { sentence } }) =>
    h("button", { class: "example", click: choose(sentence) }, sentence));
  const none = h("p", { class: "hint" }, "No verbs yet. ", h("a", { href: "#teach" }, "Teach one"), " first.");
  fill($("#examples div"), examples.length ? examples : none);
});
