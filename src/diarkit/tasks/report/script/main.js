// The commands, with their keys and buttons.
import * as editing from "./editing.js";
import { redo, restore, undo } from "./history.js";
import { drawOverview } from "./lanes.js";
import { chooseRow, goTo, listenTo, step, stepByDoubt } from "./navigation.js";
import { $, length, say } from "./page.js";
import { seek, toggle } from "./player.js";
import { saveChecked, saveJson, saveRttm } from "./saving.js";
import { selected, show, view, zoom } from "./view.js";
import "./pointer.js";
import "./summary.js";
import "./words.js";

const NUDGE = 0.1; // seconds
const stride = () => Math.min(5, view.span / 10);

const KEYS = {
  " ": toggle,
  arrowleft: () => goTo(view.now - stride()),
  arrowright: () => goTo(view.now + stride()),
  "shift+arrowleft": () => goTo(view.now - view.span),
  "shift+arrowright": () => goTo(view.now + view.span),
  ",": () => seek(view.now - NUDGE),
  ".": () => seek(view.now + NUDGE),
  home: () => goTo(0),
  end: () => goTo(length),
  arrowup: () => chooseRow(-1),
  arrowdown: () => chooseRow(1),
  n: () => step(1),
  p: () => step(-1),
  "shift+n": () => step(1, true),
  "shift+p": () => step(-1, true),
  q: () => stepByDoubt(1),
  "shift+q": () => stepByDoubt(-1),
  l: () => selected() && listenTo(selected()),
  "+": () => zoom(2),
  "=": () => zoom(2),
  "-": () => zoom(1 / 2),
  0: () => show(0, length),
  c: editing.confirm,
  g: editing.give,
  s: editing.split,
  i: () => editing.moveEdge("start"),
  o: () => editing.moveEdge("end"),
  a: editing.addTurn,
  delete: editing.remove,
  backspace: editing.remove,
  r: editing.rename,
  m: editing.merge,
  "ctrl+z": () => editing.reveal(undo()),
  "ctrl+shift+z": () => editing.reveal(redo()),
  "ctrl+y": () => editing.reveal(redo()),
  "ctrl+s": saveRttm,
  j: saveJson,
  k: saveChecked,
};
for (let number = 1; number <= 9; number++) KEYS[number] = () => editing.giveToRow(number);

function run(command) {
  say("");
  command();
}

// Some keyboards need Shift for digits and signs.
function commandOf(event) {
  if (event.altKey || $("#chooser").open) return undefined;
  const [ctrl, key] = [event.ctrlKey || event.metaKey ? "ctrl+" : "", event.key.toLowerCase()];
  return (event.shiftKey && KEYS[`${ctrl}shift+${key}`]) || KEYS[ctrl + key];
}

document.onkeydown = (event) => {
  const command = commandOf(event);
  if (!command) return;
  event.preventDefault();
  run(command);
};
// Firefox presses the focused button when Space comes up.
document.onkeyup = (event) => event.key === " " && commandOf(event) && event.preventDefault();

for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => run(KEYS[button.dataset.key]);
}

restore();
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--top", `${$("#controls").offsetHeight}px`);
  drawOverview();
  show(view.start);
}).observe($("#controls"));
