// Names reach the page only through textContent and title, so they are always plain text.
const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const length = Math.max(data.seconds, 1);
const audio = $("audio");
const lanes = data.groups.flatMap((group) => group.lanes);
const view = { start: 0, span: length };
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
let now = 0;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const across = (time) => (time - view.start) / view.span;

function clock(seconds, decimals = 0) {
  const [whole, fraction] = seconds.toFixed(decimals).split(".");
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(whole / 3600);
  const minutes = hours ? `${hours}:${two(whole / 60)}` : Math.floor(whole / 60);
  return `${minutes}:${two(whole)}${fraction ? `.${fraction}` : ""}`;
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Drawing

function clear(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

function drawSpans({ pen, width, height }, lane, { start, span }) {
  pen.fillStyle = lane.color;
  for (const [from, to] of lane.spans) {
    if (to < start || from > start + span) continue;
    const left = Math.max(((from - start) / span) * width, -9);
    const right = Math.min(((to - start) / span) * width, width + 9);
    pen.beginPath();
    pen.roundRect(left, height * 0.22, Math.max(right - left, 1), height * 0.56, 3);
    pen.fill();
  }
}

function drawRuler() {
  const { pen, width, height } = clear($("#ruler"));
  const least = (view.span * 70) / width;
  const step = TICKS.find((tick) => tick >= least) ?? Math.ceil(least / 3600) * 3600;
  pen.fillStyle = getComputedStyle($("#ruler")).color;
  pen.font = "11px system-ui, sans-serif";
  for (let tick = Math.ceil(view.start / step); across(tick * step) < 1; tick++) {
    const x = Math.round(across(tick * step) * width);
    const label = clock(tick * step, step < 1 ? 1 : 0);
    pen.fillRect(x, height - 8, 1, 8);
    if (x + pen.measureText(label).width < width) pen.fillText(label, x, height - 12);
  }
}

function drawPlayhead() {
  $("#playhead").hidden = across(now) < 0 || across(now) > 1;
  $("#playhead").style.setProperty("--at", across(now));
  $("#clock").textContent = `${clock(now, 1)} / ${clock(data.seconds, 1)}`;
}

// Only rows on screen are drawn, so that hundreds of speakers cost no more than twenty.
const onScreen = new Set();
const drawLane = (lane) => drawSpans(clear(lane.canvas), lane, view);
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const lane = lanes.find(({ canvas }) => canvas === target);
    onScreen[isIntersecting ? "add" : "delete"](lane);
    if (isIntersecting) drawLane(lane);
  }
});

function show(start, span = view.span) {
  view.span = span;
  view.start = clamp(start, 0, length - span);
  $("#range").textContent = `Showing ${clock(view.start)} to ${clock(view.start + span)}`;
  $("#window").style.left = `${(100 * view.start) / length}%`;
  $("#window").style.width = `${(100 * span) / length}%`;
  onScreen.forEach(drawLane);
  drawRuler();
  drawPlayhead();
}

// Actions

function zoom(factor, pivot = $("#playhead").hidden ? view.start + view.span / 2 : now) {
  const span = clamp(view.span / factor, 1, length);
  show(pivot - across(pivot) * span, span);
}

function seek(time) {
  now = clamp(time, 0, data.seconds);
  if (audio.src) audio.currentTime = now;
  if (across(now) < 0 || across(now) > 1) show(now - view.span / 10);
  drawPlayhead();
}

function play() {
  // A pause can interrupt the start; real failures arrive as error events.
  if (audio.src) audio.play().catch(() => {});
}

function follow() {
  if (audio.paused) return;
  const wasShown = !$("#playhead").hidden; // if not, the user is looking elsewhere
  now = audio.currentTime;
  if (wasShown && (across(now) > 1 || across(now) < 0)) show(now - view.span / 10);
  drawPlayhead();
  requestAnimationFrame(follow);
}

const toggle = () => (audio.paused ? play() : audio.pause());
const describe = (lane, [from, to]) => `${lane.name}: ${clock(from, 1)} to ${clock(to, 1)}`;

// Without a lane, any speaker's turn will do.
function jump(lane, direction) {
  const turns = (lane ? [lane] : data.groups[0].lanes)
    .flatMap((owner) => owner.spans.map((span) => ({ owner, span })))
    .sort((a, b) => a.span[0] - b.span[0]);
  const grace = audio.paused ? 0.001 : 1; // or going back while playing would never get further
  const turn =
    direction > 0
      ? (turns.find(({ span }) => span[0] > now + 0.001) ?? turns[0])
      : (turns.findLast(({ span }) => span[0] < now - grace) ?? turns.at(-1));
  if (!turn) return;
  seek(turn.span[0]);
  $("#status").textContent = describe(turn.owner, turn.span);
}

// Pointer and keyboard

function fraction(event) {
  const { left, width } = $("#ruler").getBoundingClientRect();
  return (event.clientX - left) / width;
}

function makeTimeline(canvas, lane) {
  const timeAt = (event) => view.start + fraction(event) * view.span;
  let press = null;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.clientX, time: timeAt(event), dragged: false };
  };
  canvas.onpointermove = (event) => {
    const time = timeAt(event);
    const span = lane?.spans.find(([from, to]) => from <= time && time <= to);
    canvas.title = span ? describe(lane, span) : "";
    if (press && Math.abs(event.clientX - press.x) > 4) press.dragged = true;
    if (press?.dragged) show(view.start + press.time - time);
  };
  canvas.onpointerup = () => {
    if (!press || press.dragged) return;
    lane?.button.focus({ preventScroll: true, focusVisible: false });
    seek(press.time);
    play();
  };
  canvas.onlostpointercapture = () => (press = null);
  canvas.onwheel = (event) => {
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey) zoom(1.01 ** -clamp(event.deltaY, -50, 50), timeAt(event));
    else if (sideways) show(view.start + ((event.deltaX || event.deltaY) / 800) * view.span);
    else return;
    event.preventDefault();
  };
}

$("#overview").onpointerdown = $("#overview").onpointermove = (event) => {
  if (event.buttons !== 1) return;
  $("#overview").setPointerCapture(event.pointerId);
  show(fraction(event) * length - view.span / 2);
};

document.onkeydown = (event) => {
  const row = lanes.findIndex(({ button }) => button === event.target);
  const step = event.shiftKey ? view.span : Math.min(5, view.span / 10);
  const action = {
    " ": event.target.closest("#toolbar") ? null : toggle,
    arrowleft: () => seek(now - step),
    arrowright: () => seek(now + step),
    arrowup: () => lanes[row - 1]?.button.focus(),
    arrowdown: () => lanes[row + 1]?.button.focus(),
    home: () => seek(0),
    end: () => seek(length),
    n: () => jump(lanes[row], 1),
    p: () => jump(lanes[row], -1),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(1 / 2),
    0: () => show(0, length),
  }[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

$("#play").onclick = toggle;
$("#zoom-in").onclick = () => zoom(2);
$("#zoom-out").onclick = () => zoom(1 / 2);
$("#fit").onclick = () => show(0, length);

// Building the page

function addLane(lane) {
  const row = add($("#lanes"), "div", { className: "row" });
  row.style.setProperty("--color", lane.color);
  lane.button = add(row, "button", { className: "name", textContent: lane.name, title: lane.name });
  lane.button.onclick = () => (jump(lane, 1), play());
  const figures = [clock(lane.seconds, lane.seconds < 3600 ? 1 : 0), lane.share, lane.spans.length];
  for (const textContent of figures) add(row, "span", { textContent });
  lane.canvas = add(row, "canvas");
  makeTimeline(lane.canvas, lane);
  watcher.observe(lane.canvas);
}

function loadSound(parts) {
  const bytes = parts.map((part) => {
    const text = atob(part.textContent);
    const array = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) array[index] = text.charCodeAt(index);
    part.remove();
    return array;
  });
  audio.src = URL.createObjectURL(new Blob(bytes, { type: "audio/mpeg" }));
  audio.onplay = () => (($("#play").textContent = "Pause"), follow());
  audio.onpause = () => ($("#play").textContent = "Play");
  audio.onerror = () => ($("#status").textContent = "This browser cannot play the audio.");
}

for (const [name, value] of Object.entries({ Length: clock(data.seconds), ...data.facts })) {
  const fact = add($("#facts"), "div");
  add(fact, "dt", { textContent: name });
  add(fact, "dd", { textContent: value });
}
for (const group of data.groups) {
  if (group.title) add($("#lanes"), "h2", { textContent: group.title });
  group.lanes.forEach(addLane);
}
if (!data.groups[0].lanes.length) $("#status").textContent = "Nobody speaks in this recording.";
makeTimeline($("#ruler"));

const sound = [...document.querySelectorAll(".sound")];
$("#play").hidden = !sound.length;
if (sound.length) loadSound(sound);

new ResizeObserver(() => {
  const overview = clear($("#overview canvas"));
  for (const lane of data.groups[0].lanes) drawSpans(overview, lane, { start: 0, span: length });
  show(view.start);
}).observe($("#overview"));
