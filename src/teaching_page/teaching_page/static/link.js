// The server's state, kept up to date, and requests to it.

import { toast } from "./dom.js";

const OFFLINE = "the server does not answer; start it again with: grounding serve";

/** The server's sections, and this tab's own, such as `view`, `online` and `hand`. */
export const state = {};
const listeners = [];
const waiting = new Map();
let socket;
let requests = 0;

/** Calls `render` whenever one of these sections changes, once the server has been heard. */
export function on(sections, render) {
  listeners.push([sections.split(" "), render]);
}

export function update(news) {
  Object.assign(state, news);
  if (!state.setup) return;
  for (const [sections, render] of listeners) if (sections.some((name) => name in news)) render();
}

export const lookOf = (id) =>
  state.looks.find((look) => look.id === id) ?? { id, name: id, shape: "block", colour: "orange", size: [0.04, 0.04, 0.04] };
export const nameOf = (id) => lookOf(id).name;

/** Sends without waiting. Nothing is queued while offline: by then nobody might expect it. */
export function tell(action, values = {}, id = null) {
  const open = socket.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify({ do: action, with: values, id }));
  return open;
}

/** Shows the answer, and resolves to whether it went well. */
export async function ask(action, values) {
  const id = ++requests;
  const { ok, message } = tell(action, values, id)
    ? await new Promise((resolve) => waiting.set(id, resolve))
    : { ok: false, message: OFFLINE };
  toast(message, ok);
  return ok;
}

/** The response, or null once its error has been shown. */
export async function call(path, query = {}, options = {}) {
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, options);
    if (response.ok) return response;
    const json = response.headers.get("content-type")?.includes("json");
    toast(String(json ? (await response.json()).detail : await response.text()), false);
  } catch {
    toast(OFFLINE, false);
  }
  return null;
}

export function connect() {
  socket = new WebSocket(new URL("socket", location).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.state) update(state.online ? message.state : { ...message.state, online: true });
    else if (message.id === null) toast(message.message, false);
    else {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    }
  };
  socket.onclose = () => {
    for (const resolve of waiting.values()) resolve({ ok: false, message: OFFLINE });
    waiting.clear();
    update({ online: false });
    setTimeout(connect, 1000);
  };
}
