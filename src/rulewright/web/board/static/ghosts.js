// What others see while someone drags or points, and what this screen sees of theirs. None of it is logged.

import { pause, post } from "../../static/api.js";
import { bringIntoSight } from "./camera.js";
import { circle, group, label, line, shape } from "./shapes.js";
import { part, reader, say, tokens } from "./state.js";
import { disc } from "./tokens.js";

const BETWEEN_GHOSTS = 45;
const STILL_THERE = 1000;
const GHOST_LASTS = 3 * STILL_THERE; // in case its sender has lost the network
const PING_LASTS = 2500;

const shown = new Map();
let [next, sending, own, repeating] = [null, false, null, undefined];

/** One at a time, and only the latest. */
async function send(ghost) {
  next = ghost;
  if (sending) return;
  sending = true;
  while (next) {
    const now = next;
    next = null;
    await Promise.all([post("/board/ghost", now), pause(BETWEEN_GHOSTS)]);
  }
  sending = false;
}

export function shareDrag(sheet, { x, y }) {
  own = sheet;
  clearInterval(repeating);
  repeating = setInterval(send, STILL_THERE, { sheet, x, y });
  send({ sheet, x, y });
}

export function stopSharing() {
  clearInterval(repeating);
  if (tokens.has(own)) send({ sheet: own });
  own = null;
}

function show(key, element, ms) {
  clearTimeout(shown.get(key)?.timer);
  shown.get(key)?.element.remove();
  shown.delete(key);
  if (!element) return;
  part("ghosts").append(element);
  shown.set(key, { element, timer: setTimeout(show, ms, key) });
}

export function drawGhost({ sheet, ...at }) {
  const token = sheet !== own && at.x !== null && tokens.get(sheet);
  show(sheet, token && shape("g", { class: "ghost", "data-ghost": sheet }, line(token, at, "path"), group(at, "", disc(token))), GHOST_LASTS);
}

export const sharePing = (point) => post("/board/ping", point);

export function drawPing({ by, ...at }) {
  const ripples = shape("g", { class: "steady" }, ...[0.12, 0.26].map((radius) => circle({ x: 0, y: 0 }, radius, "ripple")));
  show(`${by}'s ping`, shape("g", { class: "ping" }, group(at, "", ripples), label(at, by, "", 42)), PING_LASTS);
  if (!own) bringIntoSight(at);
  if (reader !== "screen") say(`${by} points at ${at.x}, ${at.y}.`);
}
