// The canvases: a lane, the overview and the ruler.
import { clock } from "./page.js";
import { across, view } from "./view.js";

const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];

function cleared(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const ink = getComputedStyle(canvas).color;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height, ink };
}

// A doubtful turn is pale, a checked one is underlined, and the selected one has a frame.
export function drawLanes(canvas, lanes, { start, span, id }) {
  const { pen, width, height, ink } = cleared(canvas);
  for (const lane of lanes) {
    pen.fillStyle = lane.color;
    for (const turn of lane.spans) {
      if (turn.end < start || turn.start > start + span) continue;
      const left = Math.max(((turn.start - start) / span) * width, -9);
      const right = Math.min(((turn.end - start) / span) * width, width + 9);
      const box = [left, height * 0.22, Math.max(right - left - 1, 1), height * 0.56];
      pen.globalAlpha = 0.3 + 0.7 * (turn.confidence ?? 1) ** 2;
      pen.fillRect(...box);
      pen.globalAlpha = 1;
      if (turn.checked) pen.fillRect(left, height * 0.84, box[2], height * 0.09);
      if (id !== null && turn.id === id) {
        Object.assign(pen, { strokeStyle: ink, lineWidth: 2 }).strokeRect(...box);
      }
    }
  }
}

export function drawRuler(canvas) {
  const { pen, width, height, ink } = cleared(canvas);
  const least = (view.span * 70) / width;
  const step = TICKS.find((tick) => tick >= least) ?? Math.ceil(least / 3600) * 3600;
  Object.assign(pen, { fillStyle: ink, font: "11px system-ui, sans-serif" });
  for (let tick = Math.ceil(view.start / step); across(tick * step) < 1; tick++) {
    const x = Math.round(across(tick * step) * width);
    const label = clock(tick * step, step < 1 ? 1 : 0);
    pen.fillRect(x, height - 8, 1, 8);
    if (x + pen.measureText(label).width < width) pen.fillText(label, x, height - 12);
  }
}
