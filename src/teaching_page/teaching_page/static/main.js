// The frame round the views: their tabs, the theme, the status line and Stop.

import { $, $$, capital, count, toast } from "./dom.js";
import { ask, call, connect, on, state, update } from "./link.js";
import "./hand.js";
import "./caption.js";
import "./teach.js";
import "./objects.js";
import "./watch.js";
import "./command.js";
import "./inspect.js";
import "./advice.js";
import "./files.js";
import "./voice.js";

function show() {
  const tabs = $$("nav a");
  const current = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  const view = current.hash.slice(1);
  for (const tab of tabs) tab.ariaCurrent = tab === current ? "page" : null;
  for (const part of $$("[data-in]")) part.hidden = !part.dataset.in.includes(view);
  document.body.dataset.view = view;
  document.title = `${current.textContent} · grounding`;
  $("main").scrollTop = 0;
  toast(null);
  update({ view });
}

function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
}

$("#theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (localStorage.getItem("theme")) localStorage.removeItem("theme");
  else localStorage.setItem("theme", system === "dark" ? "light" : "dark");
  applyTheme();
};

function stop() {
  call("stop", {}, { method: "POST", keepalive: true });
  update({ stopped: true });
}

// On the way down, so that it acts sooner, and under a second finger too.
$("#stop").addEventListener("pointerdown", stop);
$("#stop").addEventListener("click", (event) => event.detail || stop());
addEventListener("keydown", (event) => event.key === "Escape" && stop(), true);

// The second click of a double click may land on a redrawn page, where the button under it means
// the next lesson. Browsers do not always count it as a second click, so time and place decide too.
const DOUBLE_CLICK = { milliseconds: 700, pixels: 24 };
const HARMLESS = "#stop, #theme, #lift, #verbs, .pager, .mic, #toast";
let lastClick;

addEventListener("click", (event) => {
  const { timeStamp, clientX, clientY, detail, isTrusted, target } = event;
  if (!isTrusted) return;
  const again = lastClick && timeStamp - lastClick.timeStamp < DOUBLE_CLICK.milliseconds &&
    Math.hypot(clientX - lastClick.clientX, clientY - lastClick.clientY) < DOUBLE_CLICK.pixels;
  lastClick = { timeStamp, clientX, clientY };
  if (!(again || detail > 1) || !target.closest("button") || target.closest(HARMLESS)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
addEventListener("keydown", ({ key }) => key === "Enter" || key === " " || (lastClick = null), true);
// A held Enter clicks a button over and over.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
}, true);

// One that comes with the first news is from before this tab connected.
let wasOnline = false;
on("notice", () => wasOnline && toast(state.notice.text, false));
on("online", () => (wasOnline = state.online));

for (const button of $$(".undo")) button.onclick = () => ask("undo", { shown: state.undo_step });
on("undoable working", () => {
  for (const button of $$(".undo")) {
    button.disabled = !state.undoable || Boolean(state.working);
    button.title = state.undoable ? `Undo ${state.undoable}` : "There is nothing to undo";
  }
});

on("online fault working warm knowledge activity", () => {
  const { online, fault, working, warm, knowledge, setup, activity } = state;
  const task = working ?? (warm ? null : "Warming up");
  const place = setup.drawn ? "Simulation" : "Live graph";
  const summary = `${place} · ${count(knowledge.verbs.length, "verb")}`;
  $("#status").textContent = online ? (task ? `${task}…` : summary) : "Offline";
  $("#status").className = online ? (task ? "working" : "") : "offline";
  $("#stop").classList.toggle("armed", Boolean(activity));
  const lost = "The server is out of reach, so Stop cannot halt an arm. Reconnecting…";
  $("#trouble").textContent = online ? capital(fault ?? "") : lost;
  $("#trouble").hidden = online && !fault;
});

addEventListener("hashchange", show);
applyTheme();
show();
connect();
