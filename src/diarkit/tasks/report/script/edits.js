// A draft is { names, turns }. A turn's speaker is an index into names, and turns are in order of
// time. An edit is plain data, so it can be stored, and makes a new draft out of an old one.
import { clamp } from "./page.js";

export const SHORTEST = 0.05; // seconds
const milliseconds = (time) => Math.round(time * 1000) / 1000;
const checked = (turn) => ({ ...turn, confidence: 1, checked: true });

// RTTM cannot tell a space from _, so names that differ only in that are one.
export const asField = (name) => name.replace(/[\s\p{Cc}]/gu, "_");

export function speakerCalled(names, name) {
  const exact = names.indexOf(name);
  return exact >= 0 ? exact : names.findIndex((known) => asField(known) === asField(name));
}

function withName(names, name) {
  const known = speakerCalled(names, name);
  return known >= 0 ? [names, known] : [[...names, name], names.length];
}

const changing = (turns, id, change) => turns.flatMap((t) => (t.id === id ? change(t) : t));

const EDITS = {
  // A name that somebody else has merges the two.
  rename({ names, turns }, { speaker, name }) {
    const other = speakerCalled(names, name);
    if (other < 0 || other === speaker) return { names: names.with(speaker, name) };
    return { turns: turns.map((t) => (t.speaker === speaker ? { ...t, speaker: other } : t)) };
  },

  give(draft, { id, name }) {
    const [names, speaker] = withName(draft.names, name);
    return { names, turns: changing(draft.turns, id, (turn) => checked({ ...turn, speaker })) };
  },

  add(draft, { start, end, name }) {
    const [names, speaker] = withName(draft.names, name);
    const turn = { id: draft.nextId, start: milliseconds(start), end: milliseconds(end), speaker };
    return { names, turns: [...draft.turns, checked(turn)] };
  },

  split({ turns, nextId }, { id, time }) {
    const at = milliseconds(time);
    const halves = (turn) => [
      { ...turn, end: at },
      { ...turn, start: at, id: nextId },
    ];
    return { turns: changing(turns, id, halves) };
  },

  // The edge of a turn that touches this one goes along.
  move({ turns }, { id, edge, time }) {
    const turn = turns.find((each) => each.id === id);
    const [facing, earliest, latest] =
      edge === "start" ? ["end", 0, turn.end - SHORTEST] : ["start", turn.start + SHORTEST, 1e9];
    const at = milliseconds(Math.max(0, clamp(time, earliest, latest)));
    const moved = (other) => {
      if (other === turn) return checked({ ...turn, [edge]: at });
      const along = other[facing] === turn[edge] && { ...other, [facing]: at };
      return along && along.end - along.start >= SHORTEST ? along : other;
    };
    return { turns: turns.map(moved) };
  },

  confirm: ({ turns }, { id }) => ({ turns: changing(turns, id, checked) }),
  remove: ({ turns }, { id }) => ({ turns: changing(turns, id, () => []) }),
};

export function applied(draft, edit) {
  const { names, turns } = { ...draft, ...EDITS[edit.kind](draft, edit) };
  const ordered = turns.toSorted((a, b) => a.start - b.start || a.end - b.end || a.id - b.id);
  return { names, turns: ordered, nextId: draft.nextId + 1 };
}
