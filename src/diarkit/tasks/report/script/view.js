// Where the user is: the stretch on screen, the playhead, the row and the selected turn.
import { draft } from "./history.js";
import { clamp, emit, length } from "./page.js";

// A row is a speaker's number, or one of the lanes that cannot be edited.
export const view = { start: 0, span: length, now: 0, row: null, id: null };

export const across = (time) => (time - view.start) / view.span;
export const onScreen = (time) => across(time) >= 0 && across(time) <= 1;
export const selected = () => draft().turns.find((turn) => turn.id === view.id);
export const holds = (turn, time) => turn.start <= time && time < turn.end;

export function show(start, span = view.span) {
  view.span = clamp(span, 1, length);
  view.start = clamp(start, 0, length - view.span);
  emit("scrolled");
}

export function zoom(factor, pivot = onScreen(view.now) ? view.now : view.start + view.span / 2) {
  const span = clamp(view.span / factor, 1, length);
  show(pivot - across(pivot) * span, span);
}

export function select(turn, row = turn?.speaker ?? view.row) {
  Object.assign(view, { id: turn?.id ?? null, row });
  emit("selected");
}

export function turnAt(time, row = view.row) {
  const talking = draft().turns.filter((turn) => holds(turn, time));
  return talking.find((turn) => turn.speaker === row) ?? talking[0];
}

// What is heard is what an edit changes. A row of errors stays the row, to go on stepping through.
export function selectAtPlayhead() {
  const [before, isFixed] = [selected(), view.row?.spans];
  const turn = before && holds(before, view.now) ? before : turnAt(view.now);
  if (turn !== before) select(turn, isFixed ? view.row : undefined);
}
