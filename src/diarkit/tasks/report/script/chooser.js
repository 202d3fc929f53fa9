// The dialog that asks for a name: one of the speakers, or a new one.
import { allLanes } from "./lanes.js";
import { $, add } from "./page.js";

const [dialog, input] = [$("#chooser"), $("#chooser input")];

export function choose({ question, typed = "", except, onlyKnown = false }, then) {
  const known = allLanes().filter((lane) => Number.isInteger(lane.row) && lane.row !== except);
  const answer = (name) => {
    dialog.close();
    if (name) then(name);
  };
  const list = (text) => {
    $("#choices").replaceChildren();
    for (const { name, color } of known) {
      if (!name.toLowerCase().includes(text.toLowerCase())) continue;
      const properties = { type: "button", className: "name", textContent: name };
      const button = add($("#choices"), "button", { ...properties, onclick: () => answer(name) });
      button.style.setProperty("--color", color);
    }
  };
  $("#question").textContent = question;
  input.value = typed;
  input.oninput = () => list(input.value.trim());
  $("#chooser form").onsubmit = (event) => {
    event.preventDefault();
    const name = input.value
      .toWellFormed()
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim();
    const isExact = known.some((lane) => lane.name === name);
    answer(onlyKnown && !isExact ? $("#choices button")?.textContent : name);
  };
  list("");
  dialog.showModal();
  input.select();
}

$("#cancel").onclick = () => dialog.close();
