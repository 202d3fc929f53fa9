// The draft as a file, in the forms that diarkit's own writers give.
import { asField } from "./edits.js";
import { draft } from "./history.js";
import { data, say } from "./page.js";

const MOST_LISTED = 5;
const speakersOf = (turns) => [...new Set(turns.map((turn) => draft().names[turn.speaker]))];

function download(ending, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const name = `${data.recording.split("/").at(-1)}.${ending}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

function asJson(turns) {
  const entries = turns.map(({ start, end, speaker, confidence }) => ({
    start,
    end,
    speaker: draft().names[speaker],
    confidence: confidence ?? undefined,
  }));
  const whole = { recording: data.recording, speakers: speakersOf(turns), turns: entries };
  return `${JSON.stringify(whole, null, 2)}\n`;
}

export const saveJson = () => say(`Saved ${download("edited.json", asJson(draft().turns))}.`);

export function saveRttm() {
  const { names, turns } = draft();
  const fields = speakersOf(turns).map(asField);
  const twice = fields.find((field, index) => fields.indexOf(field) !== index);
  if (twice) return say(`Two speakers would be ${twice} in RTTM: rename one, or save as JSON.`);
  const lines = turns.map(({ start, end, speaker }) => {
    const when = `${start.toFixed(3)} ${(end - start).toFixed(3)}`;
    return `SPEAKER ${data.recording} 1 ${when} <NA> <NA> ${asField(names[speaker])} <NA> <NA>\n`;
  });
  say(`Saved ${download("edited.rttm", lines.join(""))}.`);
}

export function saveChecked() {
  const checked = draft().turns.filter((turn) => turn.checked);
  if (!checked.length) return say("No turn is checked yet: confirm or correct some first.");
  const known = speakersOf(checked);
  const others = speakersOf(draft().turns).filter((name) => !known.includes(name));
  const listed = others.slice(0, MOST_LISTED).join(", ") + (others[MOST_LISTED] ? " and more" : "");
  const advice = others.length ? ` It teaches more with a turn of ${listed} too.` : "";
  say(`Saved ${download("known.json", asJson(checked))}, for diarkit run --known.${advice}`);
}
