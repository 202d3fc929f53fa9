// What the page says in words: the facts, the status line and the largest errors.
import { canRedo, draft, editCount } from "./history.js";
import { listenTo } from "./navigation.js";
import { $, add, clock, data, on, times } from "./page.js";
import { holds, select, selected, turnAt, view } from "./view.js";

function showFacts() {
  const { turns } = draft();
  const facts = {
    Length: clock(data.seconds),
    Speakers: new Set(turns.map((turn) => turn.speaker)).size,
    Turns: turns.length,
    Checked: turns.filter((turn) => turn.checked).length,
  };
  if (data.der) facts[`DER${editCount() ? " before edits" : ", no collar"}`] = data.der;
  $("#facts").replaceChildren();
  for (const [name, value] of Object.entries(facts)) {
    const fact = add($("#facts"), "div");
    add(fact, "dt", { textContent: name });
    add(fact, "dd", { textContent: value });
  }
  $("#undo").disabled = !editCount();
  $("#redo").disabled = !canRedo();
}

function status() {
  const span = view.row?.spans?.find((each) => holds(each, view.now));
  if (span) return `${span.text ?? view.row.name}: ${times(span)}`;
  const turn = selected();
  if (!turn) return draft().turns.length ? "" : "Nobody speaks in this recording.";
  const sure = turn.confidence === null ? "" : `, ${Math.round(100 * turn.confidence)}% sure`;
  return `${draft().names[turn.speaker]}: ${times(turn)}${turn.checked ? ", checked" : sure}`;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

$("#errors").hidden = !data.errors.length;
for (const error of data.errors) {
  const button = add(add($("#errors ol"), "li"), "button");
  add(button, "b", { textContent: `${(error.end - error.start).toFixed(1)} s` });
  add(button, "span", { textContent: error.text });
  add(button, "small", { textContent: clock(error.start, 1) });
  button.onclick = () => {
    listenTo(error);
    select(turnAt((error.start + error.end) / 2));
  };
}

on("edited", showFacts);
on("edited selected time", () => {
  write($("#status"), status());
  write($("#clock"), `${clock(view.now, 1)} / ${clock(data.seconds, 1)}`);
});
