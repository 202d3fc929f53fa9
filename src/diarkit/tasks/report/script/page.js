// What the page was given, and small tools. Users' text reaches it only through textContent and
// title, so it is always plain text.
export const $ = (selector) => document.querySelector(selector);
export const data = JSON.parse($("#data").textContent);
export const length = Math.max(data.seconds, 1);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function clock(seconds, decimals = 0) {
  const [whole, fraction] = seconds.toFixed(decimals).split(".");
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(whole / 3600);
  const minutes = hours ? `${hours}:${two(whole / 60)}` : Math.floor(whole / 60);
  return `${minutes}:${two(whole)}${fraction ? `.${fraction}` : ""}`;
}

export const times = ({ start, end }) => `${clock(start, 1)} to ${clock(end, 1)}`;

// The modules tell each other of four things: "edited", "scrolled", "selected" and "time".
const events = new EventTarget();
export const emit = (name) => events.dispatchEvent(new Event(name));

export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, () => listener());
}

export function say(message) {
  $("#message").textContent = message;
}
