// The mouse and touch, on the timelines.
import { applied } from "./edits.js";
import { draft, edit } from "./history.js";
import { laneAt, redraw } from "./lanes.js";
import { playFrom, step } from "./navigation.js";
import { $, clamp, length, times } from "./page.js";
import { play } from "./player.js";
import { holds, select, show, view, zoom } from "./view.js";

const GRIP = { mouse: 5, pen: 8, touch: 14 }; // pixels from an edge that take hold of it
const width = () => $("#ruler").clientWidth;
const fraction = (event) => (event.clientX - $("#ruler").getBoundingClientRect().left) / width();
const timeAt = (event) => view.start + fraction(event) * view.span;
let press = null;

// Only the selected turn's edges can be dragged, so that moving along never edits by accident.
function edgeAt(event, lane) {
  const turn = lane?.spans.find(({ id }) => id === view.id);
  if (!turn) return null;
  const pixels = (edge) => (Math.abs(turn[edge] - timeAt(event)) / view.span) * width();
  const edge = pixels("start") < pixels("end") ? "start" : "end";
  return pixels(edge) <= GRIP[event.pointerType] ? { kind: "move", id: turn.id, edge } : null;
}

const moveTo = (event) => ({ ...press.move, time: clamp(timeAt(event), 0, length) });

function pressed(event, lane) {
  if (event.button) return;
  event.target.setPointerCapture(event.pointerId);
  press = { x: event.clientX, time: timeAt(event), move: edgeAt(event, lane), dragged: false };
}

function moved(event, lane) {
  if (!press) {
    const span = lane?.spans.find((turn) => holds(turn, timeAt(event)));
    event.target.title = span ? `${span.text ?? lane.name}: ${times(span)}` : "";
    event.target.style.cursor = edgeAt(event, lane) ? "ew-resize" : "";
    return;
  }
  press.dragged ||= Math.abs(event.clientX - press.x) > 4;
  if (!press.dragged) return;
  if (!press.move) return show(view.start + press.time - timeAt(event));
  redraw(lane, applied({ ...draft(), turns: lane.spans }, moveTo(event)).turns);
}

function released(event, lane) {
  if (press?.dragged && press.move) edit(moveTo(event));
  else if (press && !press.dragged) playFrom(press.time, lane);
}

function lost(_, lane) {
  press = null;
  if (lane) redraw(lane);
}

function wheeled(event) {
  const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (event.ctrlKey || event.metaKey) zoom(1.01 ** -clamp(event.deltaY, -50, 50), timeAt(event));
  else if (sideways) show(view.start + ((event.deltaX || event.deltaY) / 800) * view.span);
  else return;
  event.preventDefault();
}

const HANDLERS = {
  pointerdown: pressed,
  pointermove: moved,
  pointerup: released,
  lostpointercapture: lost,
  wheel: wheeled,
};
for (const [name, handler] of Object.entries(HANDLERS)) {
  $("#timeline").addEventListener(name, (event) => {
    if (event.target.matches("#ruler, #lanes canvas")) handler(event, laneAt(event.target));
  });
}

$("#lanes").onclick = (event) => {
  if (!event.target.matches(".name")) return;
  select(undefined, laneAt(event.target).row);
  step(1, true);
  play();
};

$("#overview").onpointerdown = $("#overview").onpointermove = (event) => {
  if (event.buttons !== 1) return;
  $("#overview").setPointerCapture(event.pointerId);
  show(fraction(event) * length - view.span / 2);
};
