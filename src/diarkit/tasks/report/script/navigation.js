// Going from turn to turn: in order of time, by row, or by doubt.
import { draft } from "./history.js";
import { allLanes, laneOf } from "./lanes.js";
import { say } from "./page.js";
import { isPlaying, play, seek } from "./player.js";
import { holds, select, selectAtPlayhead, selected, show, turnAt, view } from "./view.js";

const CONTEXT = 20; // seconds that are shown around a brief stretch, at least
let lastDoubt = null; // the turn that the queue came to last

export function goTo(time) {
  seek(time);
  selectAtPlayhead();
}

export function chooseRow(direction) {
  const lanes = allLanes();
  const lane = lanes[lanes.indexOf(laneOf(view.row)) + direction];
  if (!lane) return;
  const turn = turnAt(view.now, lane.row);
  select(turn?.speaker === lane.row ? turn : undefined, lane.row);
  lane.button.focus({ preventScroll: true });
}

// Through everybody's turns, unless `inRow` or the row is one of errors or of the reference.
export function step(direction, inRow = false) {
  const lane = laneOf(view.row);
  const spans = lane && (inRow || lane === view.row) ? lane.spans : draft().turns;
  const turn = selected();
  const grace = isPlaying() ? 1 : 0.001; // or going back while playing would never get further
  let next =
    direction > 0
      ? spans.find(({ start }) => start > view.now + 0.001)
      : spans.findLast(({ start }) => start < view.now - grace);
  // Turns may start together.
  if (spans.includes(turn) && Math.abs(view.now - turn.start) <= grace) {
    next = spans[spans.indexOf(turn) + direction];
  }
  next ??= spans.at(direction > 0 ? 0 : -1);
  if (!next) return;
  seek(next.start);
  select(next.id === undefined ? turnAt(next.start) : next, next.speaker ?? view.row);
}

export function listenTo({ start, end }) {
  const span = Math.max(CONTEXT, 2 * (end - start));
  if (view.span > 10 * span || view.span < end - start) show((start + end - span) / 2, span);
  seek(start);
  play(end);
}

// Turns without a confidence come last, the briefest first.
const byDoubt = (a, b) =>
  (a.confidence ?? 2) - (b.confidence ?? 2) || a.end - a.start - (b.end - b.start) || a.id - b.id;

export const isInQueue = () => lastDoubt?.id === view.id;

export function stepByDoubt(direction) {
  const queue = draft().turns.filter((turn) => !turn.checked);
  queue.sort((a, b) => direction * byDoubt(a, b));
  lastDoubt =
    queue.find((turn) => lastDoubt && direction * byDoubt(turn, lastDoubt) > 0) ?? queue[0];
  if (!lastDoubt) return say("Every turn is checked.");
  listenTo(lastDoubt);
  select(lastDoubt);
  if (lastDoubt.confidence === null)
    say("These turns have no confidence, so brief ones come first.");
}

export function playFrom(time, lane) {
  seek(time);
  const own = lane?.spans.find((turn) => turn.id !== undefined && holds(turn, time));
  select(own ?? (lane?.row === lane ? turnAt(time) : undefined), lane?.row);
  play();
}
