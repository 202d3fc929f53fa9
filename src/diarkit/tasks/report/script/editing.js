// The editing commands. Each acts on the selected turn, the current row or the playhead.
import { choose } from "./chooser.js";
import { SHORTEST, speakerCalled } from "./edits.js";
import { draft, edit } from "./history.js";
import { allLanes } from "./lanes.js";
import { isInQueue, stepByDoubt } from "./navigation.js";
import { length, say } from "./page.js";
import { seek } from "./player.js";
import { holds, onScreen, select, selected, turnAt, view } from "./view.js";

const NEW_TURN = 1; // seconds
const byId = (id) => draft().turns.find((turn) => turn.id === id);
const rowName = () => (Number.isInteger(view.row) ? draft().names[view.row] : undefined);

const onTurn = (action) => (value) => {
  const turn = selected();
  if (turn) action(turn, value);
  else say("Select a turn first: click it, or press N.");
};

const onSpeaker = (action) => () => {
  if (rowName() === undefined) say("Choose a speaker's row first.");
  else action(view.row, rowName());
};

function giveTo({ id }, name) {
  edit({ kind: "give", id, name });
  select(byId(id));
}

function renameTo(speaker, name) {
  edit({ kind: "rename", speaker, name });
  select(selected(), speakerCalled(draft().names, name));
}

export const give = onTurn((turn) =>
  choose({ question: "Give this turn to" }, (name) => giveTo(turn, name)),
);

export const giveToRow = onTurn((turn, number) => {
  const lane = allLanes()[number - 1];
  if (Number.isInteger(lane?.row)) giveTo(turn, lane.name);
});

export const confirm = onTurn(({ id }) => {
  edit({ kind: "confirm", id });
  if (isInQueue()) stepByDoubt(1);
});

export const remove = onTurn(({ id }) => edit({ kind: "remove", id }));

export const moveEdge = onTurn((turn, edge) => {
  const isInside = edge === "start" ? view.now < turn.end : view.now > turn.start;
  if (isInside) edit({ kind: "move", id: turn.id, edge, time: view.now });
  else say("A turn must end after it starts.");
});

export function split() {
  const turn = selected() && holds(selected(), view.now) ? selected() : turnAt(view.now);
  if (!turn || view.now < turn.start + SHORTEST || view.now > turn.end - SHORTEST) {
    return say("Put the playhead inside a turn to split it.");
  }
  const { nextId } = draft();
  edit({ kind: "split", id: turn.id, time: view.now });
  select(byId(nextId));
}

export function addTurn() {
  const start = Math.min(view.now, length - SHORTEST);
  choose({ question: "Add a turn for", typed: rowName() }, (name) => {
    const { nextId } = draft();
    edit({ kind: "add", start, end: Math.min(start + NEW_TURN, length), name });
    select(byId(nextId));
  });
}

export const rename = onSpeaker((speaker, typed) => {
  const question = `Rename ${typed}, or merge with somebody`;
  choose({ question, typed, except: speaker }, (name) => renameTo(speaker, name));
});

export const merge = onSpeaker((speaker, old) => {
  const question = `Merge ${old} into`;
  choose({ question, except: speaker, onlyKnown: true }, (name) => renameTo(speaker, name));
});

// After undo or redo, show the turn that changed.
export function reveal(change) {
  const turn = byId(change ? change.id : view.id) ?? selected();
  if (turn && !onScreen(turn.start) && !onScreen(turn.end)) seek(turn.start);
  select(turn);
}
