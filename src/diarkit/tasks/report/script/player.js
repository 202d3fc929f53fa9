// The sound and the playhead.
import { $, clamp, data, emit, say } from "./page.js";
import { onScreen, selectAtPlayhead, show, view } from "./view.js";

const audio = $("audio");
let stopAt = Infinity;

export const isPlaying = () => !audio.paused;
export const toggle = () => (audio.paused ? play() : audio.pause());

export function seek(time) {
  view.now = clamp(time, 0, data.seconds);
  stopAt = Infinity;
  if (audio.src) audio.currentTime = view.now;
  if (!onScreen(view.now)) show(view.now - view.span / 10);
  emit("time");
}

// Up to a given time, the selection stays as it is.
export function play(until = Infinity) {
  stopAt = until;
  // A pause can interrupt the start; real failures arrive as error events.
  if (audio.src) audio.play().catch(() => {});
}

function follow() {
  if (audio.paused) return;
  const wasShown = onScreen(view.now); // if not, the user is looking elsewhere
  // The element's clock rounds a seek down, which would put the playhead before its turn.
  view.now = Math.min(Math.max(audio.currentTime, view.now), stopAt);
  if (view.now === stopAt) audio.pause();
  else if (stopAt === Infinity) selectAtPlayhead();
  if (wasShown && !onScreen(view.now)) show(view.now - view.span / 10);
  emit("time");
  requestAnimationFrame(follow);
}

function decoded(part) {
  const text = atob(part.textContent);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  part.remove();
  return bytes;
}

const parts = [...document.querySelectorAll(".sound")].map(decoded);
$("#play").hidden = !parts.length;
if (parts.length) audio.src = URL.createObjectURL(new Blob(parts, { type: "audio/mpeg" }));
audio.onerror = () => say("This browser cannot play the audio.");
audio.onplay = audio.onpause = () => {
  $("#play").textContent = audio.paused ? "Play" : "Pause";
  if (!audio.paused && audio.currentTime < view.now - 1) view.now = audio.currentTime; // from the top
  follow();
};
