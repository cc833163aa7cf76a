// Which part of the board is in sight.

import { UNITS } from "./shapes.js";
import { clamp, part, surface } from "./state.js";

const MOST_PIXELS_AN_INCH = 160;
const PIXELS_FOR_NAMES = 20;
const EDGE_PIXELS = 24;
const LABEL_PIXELS = 56;

const view = part("view");
let [x, y, wanted] = [0, 0, 0]; // its centre, and its pixels to an inch, where 0 is whatever fits
let drawnAt = 0; // the scale
let size = { width: 1, height: 1 };

const fitting = () => Math.min(size.width / surface.width, size.height / surface.height);
export const scale = () => Math.max(fitting(), wanted);

function draw() {
  if (!surface.width || !size.width) return;
  const [width, height] = [size.width / scale(), size.height / scale()];
  const within = (middle, span, side) => (span >= side ? side / 2 : clamp(middle, span / 2, side - span / 2));
  [x, y] = [within(x, width, surface.width), within(y, height, surface.height)];
  const box = [x - width / 2, y - height / 2, width, height].map((inches) => inches * UNITS).join(" ");
  for (const layer of view.children) layer.setAttribute("viewBox", box);
  if (scale() === drawnAt) return;
  drawnAt = scale();
  view.style.setProperty("--pixel", UNITS / scale());
  view.classList.toggle("far", scale() < PIXELS_FOR_NAMES);
  view.dispatchEvent(new Event("zoomed"));
}

/** Take up the board's shape, and show this point at about this many pixels to an inch. */
export function frame(point = { x, y }, pixels = wanted) {
  view.style.setProperty("--shape", surface.width / surface.height);
  [x, y, wanted, size] = [point.x, point.y, pixels, view.getBoundingClientRect()];
  draw();
}

export function pointAt({ clientX, clientY }) {
  const { left, top } = view.getBoundingClientRect();
  return { x: x + (clientX - left - size.width / 2) / scale(), y: y + (clientY - top - size.height / 2) / scale() };
}

export const middle = () => ({ x, y });

/** By pixels. Gives those downward that the board had no room for. */
export function pan(right, down) {
  const to = y - down / scale();
  [x, y] = [x - right / scale(), to];
  draw();
  return (y - to) * scale();
}

/** The point stays where it is on the screen. A factor of 0 shows the whole board. */
export function zoom(factor, point = { x, y }) {
  const before = scale();
  wanted = Math.min(MOST_PIXELS_AN_INCH, before * factor);
  [x, y] = [point.x + ((x - point.x) * before) / scale(), point.y + ((y - point.y) * before) / scale()];
  draw();
}

/** The nearest point that has room for a label over it. */
export function inSight(point) {
  const [across, down] = [size.width / 2 - LABEL_PIXELS, size.height / 2 - LABEL_PIXELS].map((pixels) => pixels / scale());
  return { x: clamp(point.x, x - across, x + across), y: Math.max(point.y, y - down) };
}

/** Slide the board a little under a drag that has come to the edge. Gives whether it moved. */
export function slideUnder({ clientX, clientY }) {
  const [{ left, right, top, bottom }, before] = [view.getBoundingClientRect(), [x, y]];
  const speed = (at, low, high) => clamp(clamp(at, low + EDGE_PIXELS, high - EDGE_PIXELS) - at, -EDGE_PIXELS, EDGE_PIXELS) / 5;
  const by = [speed(clientX, left, right), speed(clientY, top, bottom)];
  if (by.some(Boolean)) pan(...by);
  return x !== before[0] || y !== before[1];
}

export function bringIntoSight(point) {
  const [across, down] = [size.width, size.height].map((pixels) => (0.3 * pixels) / scale());
  [x, y] = [clamp(x, point.x - across, point.x + across), clamp(y, point.y - down, point.y + down)];
  draw();
}

new ResizeObserver(() => surface.width && frame()).observe(view);
