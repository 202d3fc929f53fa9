// The transcript around the playhead, under the names that the turns give it now.
import { draft } from "./history.js";
import { colorOf } from "./lanes.js";
import { playFrom } from "./navigation.js";
import { $, add, clock, data, on } from "./page.js";
import { view } from "./view.js";

const PAGE = 100; // words; three pages are on show, so that hours of them cost nothing
const panel = $("#words");
let shown = { page: null, elements: [], first: 0, current: null };

// Whoever talks most during a word, or else the nearest. Overlap that is negative is a distance.
function turnOf(word, turns) {
  const overlap = (turn) => Math.min(turn.end, word.end) - Math.max(turn.start, word.start);
  return turns.reduce((best, turn) => (overlap(turn) > overlap(best) ? turn : best), turns[0]);
}

function turnsNear(words) {
  const { turns } = draft();
  const first = turns.findIndex((turn) => turn.end > words[0].start);
  const last = turns.findLastIndex((turn) => turn.start < words.at(-1).end);
  return turns.slice(first < 0 ? -1 : Math.max(first - 1, 0), last + 2);
}

function build(page) {
  const first = Math.max(0, page - 1) * PAGE;
  const words = data.words.slice(first, (page + 2) * PAGE);
  const turns = turnsNear(words);
  let [paragraph, previous] = [null, null];
  panel.replaceChildren();
  const elements = words.map((word) => {
    const turn = turnOf(word, turns);
    if (!paragraph || turn !== previous) {
      const heading = add(panel, "h3", { className: "name" });
      add(heading, "bdi", { textContent: turn ? draft().names[turn.speaker] : "Nobody" });
      add(heading, "small", { textContent: clock(word.start) });
      if (turn) heading.style.setProperty("--color", colorOf(turn.speaker));
      [paragraph, previous] = [add(panel, "p", { dir: "auto" }), turn];
    }
    return add(paragraph, "span", { textContent: word.text, onclick: () => playFrom(word.start) });
  });
  shown = { page, elements, first, current: null };
}

function follow() {
  const index = Math.max(
    0,
    data.words.findLastIndex((word) => word.start <= view.now),
  );
  if (Math.floor(index / PAGE) !== shown.page) build(Math.floor(index / PAGE));
  const element = shown.elements[index - shown.first];
  if (element === shown.current) return;
  shown.current?.classList.remove("current");
  shown.current = element;
  element.classList.add("current");
  panel.scrollTop = element.offsetTop - panel.clientHeight / 3;
}

panel.hidden = !data.words.length;
if (data.words.length) {
  on("edited", () => {
    shown.page = null;
  });
  on("edited time", follow);
}
