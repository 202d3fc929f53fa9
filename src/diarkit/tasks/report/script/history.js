// The edits so far. The browser keeps them, under a key that no other recording or turns have.
import { applied } from "./edits.js";
import { data, emit, say } from "./page.js";

const KEY = `diarkit edits 1 ${data.fingerprint}`;
const first = { names: data.names, turns: data.turns, nextId: data.turns.length };
let edits = [];
let drafts = [first]; // before each edit, and after the last
let done = 0;

export const draft = () => drafts[done];
export const editCount = () => done;
export const canRedo = () => done < edits.length;

export function edit(change) {
  drafts = [...drafts.slice(0, done + 1), applied(draft(), change)];
  edits = [...edits.slice(0, done), change];
  goTo(done + 1);
}

// Each returns the edit that it took back or made again, if there was one.
export const undo = () => done > 0 && edits[goTo(done - 1)];
export const redo = () => canRedo() && edits[goTo(done + 1) - 1];

function goTo(count) {
  done = count;
  emit("edited");
  try {
    localStorage.setItem(KEY, JSON.stringify({ edits, done }));
  } catch {
    say("This browser cannot keep your edits: save them before you leave.");
    window.onbeforeunload = (event) => event.preventDefault();
  }
  return done;
}

export function restore() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY)) ?? { edits: [], done: 0 };
    const replayed = [first];
    for (const change of stored.edits) replayed.push(applied(replayed.at(-1), change));
    [edits, drafts, done] = [stored.edits, replayed, stored.done];
  } catch {
    // There is no storage, which the first edit will report.
  }
  emit("edited");
}

// The same page may be open in another tab.
window.onstorage = (event) => event.key === KEY && restore();
