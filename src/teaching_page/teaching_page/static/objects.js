// The list of objects: to name them and, on the page's own table, to add or remove them.

import { $, fill, h, icon } from "./dom.js";
import { ask, on, state } from "./link.js";
import { badge } from "./shapes.js";

function row(look) {
  const { id, name, named, labels } = look;
  const field = h("input", {
    value: named && name,
    placeholder: name,
    maxlength: 120,
    "aria-label": `Name of ${id}`,
    "data-names": id,
    change: () => field.value.trim() && ask("name", { thing: id, words: field.value }),
  });
  const remove = { class: "quiet square", "aria-label": `Remove ${name}`, click: () => ask("remove", { thing: id }) };
  return h("li", {}, badge(look), field, h("code", { title: labels.length ? `${id}, with labels ${labels.join(" ")}` : id }, id), state.setup.drawn && h("button", remove, icon("close")));
}

on("looks", () => {
  const { names } = document.activeElement.dataset;
  const { value } = document.activeElement;
  const rows = state.looks.filter((look) => look.present).map(row);
  fill($("#objects ul"), rows.length ? rows : h("li", { class: "hint" }, "None is tracked yet."));
  const editing = names && $(`[data-names="${CSS.escape(names)}"]`);
  if (editing) Object.assign(editing, { value }).focus();

  const spare = state.looks.filter((look) => !look.present);
  const options = spare.map(({ id, name }) => h("option", { value: id }, name));
  fill($("#add"), h("option", { value: "" }, "Add an object…"), options).hidden = !state.setup.drawn;
});

$("#add").onchange = ({ target }) => {
  if (target.value) ask("add", { thing: target.value });
  target.value = ""; // so that one that was refused can be chosen again
};
