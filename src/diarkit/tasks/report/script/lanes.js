// The rows of the timeline: one for each speaker, and then the errors and the reference.
import { drawLanes, drawRuler } from "./drawing.js";
import { draft } from "./history.js";
import { $, add, clock, data, length, on, sum } from "./page.js";
import { across, onScreen, view } from "./view.js";

const speakers = []; // by number, also those who have no turns left
const fixed = data.groups.flatMap((group) => group.lanes);
const byElement = new Map();

export const allLanes = () => [...speakers.filter((lane) => lane.spans.length), ...fixed];
export const laneOf = (row) => speakers[row] ?? row;
export const laneAt = (element) => byElement.get(element.closest(".row"));

// Hues a golden angle apart keep neighbours distinct, however many speakers there are.
export const colorOf = (speaker) => `oklch(0.65 0.14 ${(255 + 137.5 * speaker) % 360})`;

// Only rows on screen are drawn, so that hundreds of speakers cost no more than twenty.
const visible = new Set();
export const redraw = (lane, spans = lane.spans) =>
  drawLanes(lane.canvas, [{ ...lane, spans }], view);
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    visible[isIntersecting ? "add" : "delete"](laneAt(target));
    if (isIntersecting) redraw(laneAt(target));
  }
});

function build(parent, lane) {
  lane.element = add(parent, "div", { className: "row" });
  lane.element.style.setProperty("--color", lane.color);
  lane.button = add(lane.element, "button", { className: "name" });
  lane.cells = [lane.button, ...[1, 2, 3].map(() => add(lane.element, "span"))];
  lane.canvas = add(lane.element, "canvas");
  byElement.set(lane.element, lane);
  watcher.observe(lane.canvas);
  return lane;
}

function fill(lane, total) {
  const share = total ? `${((100 * lane.seconds) / total).toFixed(1)}%` : "n/a";
  const time = clock(lane.seconds, lane.seconds < 3600 ? 1 : 0);
  [lane.name, time, share, String(lane.spans.length)].forEach((text, index) => {
    if (lane.cells[index].textContent !== text) lane.cells[index].textContent = text;
  });
  lane.button.title = lane.name;
}

// Where a speaker's turns overlap, the time counts once.
function talkTime(turns) {
  let [total, reached] = [0, 0];
  for (const { start, end } of turns) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

function updateSpeakers() {
  const { names, turns } = draft();
  for (let row = speakers.length; row < names.length; row++) {
    speakers.push(build($("#speakers"), { row, color: colorOf(row) }));
  }
  for (const lane of speakers) Object.assign(lane, { name: names[lane.row] ?? "", spans: [] });
  for (const turn of turns) speakers[turn.speaker].spans.push(turn);
  for (const lane of speakers) lane.seconds = talkTime(lane.spans);
  const total = sum(speakers.map((lane) => lane.seconds));
  for (const lane of speakers) {
    lane.element.hidden = !lane.spans.length;
    fill(lane, total);
  }
  drawOverview();
}

export function drawOverview() {
  drawLanes($("#overview canvas"), speakers, { start: 0, span: length, id: null });
}

for (const group of data.groups) {
  add($("#fixed"), "h2", { textContent: group.title });
  for (const lane of group.lanes) {
    Object.assign(lane, { row: lane, color: lane.color ?? colorOf(lane.match) });
    fill(build($("#fixed"), lane), group.seconds);
  }
}

on("edited", updateSpeakers);
on("edited scrolled selected", () => {
  for (const lane of visible) redraw(lane);
});
on("selected", () => {
  for (const lane of byElement.values()) {
    lane.element.classList.toggle("current", lane.row === view.row);
  }
  // A reader of the words, further down, is not pulled away from them.
  if (!$("#words").matches(":hover")) {
    laneOf(view.row)?.element.scrollIntoView({ block: "nearest" });
  }
});
on("scrolled", () => {
  $("#range").textContent = `Showing ${clock(view.start)} to ${clock(view.start + view.span)}`;
  $("#window").style.left = `${(100 * view.start) / length}%`;
  $("#window").style.width = `${(100 * view.span) / length}%`;
  drawRuler($("#ruler"));
});
on("scrolled time", () => {
  $("#playhead").hidden = !onScreen(view.now);
  $("#playhead").style.setProperty("--at", across(view.now));
});
