// Keeps the page as the server would draw it now: on each event, after sleep, and after losing the network.

import { get, pause } from "./api.js";
import { element, morph, parse } from "./dom.js";

const SILENCE = 40_000; // the server pings every 15 seconds
const RETRY = 1000;
const EARLY = 40; // how long an event waits for the redraw before its bare narration is shown

const page = document.getElementById("page");
const offline = document.getElementById("offline");
let stream, timer, drawing, next;
let news = [];

/** Redraw from the server. Calls that come while one is under way share the next. */
export function refresh() {
  if (drawing) return (next ??= drawing.then(() => ((next = null), refresh())));
  const began = performance.now();
  const drawn = draw();
  // A busy server answers slowly, and then every screen rests for longer.
  drawing = drawn.then(() => pause(Math.min(1000, performance.now() - began))).finally(() => (drawing = null));
  return drawn;
}

async function draw() {
  const reply = await get(location.pathname + location.search);
  const fresh = reply.html && parse(reply.html).getElementById("page");
  if (!fresh) return reconnect(true);
  if (["screen", "table"].some((name) => fresh.dataset[name] !== page.dataset[name])) return location.reload();
  morph(page, fresh);
  if (fresh.dataset.last) page.dataset.last = fresh.dataset.last;
  showEarly();
  if (!stream || stream.readyState === EventSource.OPEN) offline.hidden = true;
  if ("waiting" in fresh.dataset) reconnect();
  document.dispatchEvent(new Event("drawn"));
}

function hangUp() {
  clearTimeout(timer);
  stream?.close();
  stream = null;
}

function reconnect(lost = false) {
  hangUp();
  offline.hidden = !lost;
  timer = setTimeout(connect, RETRY);
}

// A browser has six connections for each host, so a tab holds its stream only while it is visible.
async function connect() {
  hangUp();
  if (document.hidden) return;
  if (!page.dataset.table) return refresh();
  stream = new EventSource(`/api/events?after=${page.dataset.last}&campaign=${page.dataset.table}`);
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => reconnect(true), SILENCE);
  };
  heard();
  stream.addEventListener("ping", heard);
  for (const name of ["open", "lobby", "message"]) stream.addEventListener(name, () => (heard(), refresh()));
  stream.addEventListener("message", ({ data }) => announce(JSON.parse(data)));
  stream.addEventListener("reload", () => (hangUp(), location.reload()));
  // The page itself tells whether the server has gone, or this player's seat has.
  stream.addEventListener("error", () => (reconnect(true), refresh()));
}

function announce(event) {
  if (event.bookkeeping) return;
  document.getElementById("said").textContent = event.narration;
  setTimeout(() => (news.push(event), showEarly()), EARLY);
}

/** A crowded server is slow to draw, so until it has, each event shows as its bare narration. */
function showEarly() {
  news = news.filter(({ id }) => id > Number(page.dataset.last));
  for (const shown of page.querySelectorAll(".early")) shown.remove();
  const told = ({ narration }) => element("p", narration, "early lines");
  page.querySelector(".log")?.prepend(...news.map(told).reverse());
  page.querySelector(".dock")?.append(...news.slice(-1).map(told));
}

if (page.dataset.table || "waiting" in page.dataset) connect();
if (page.dataset.table) addEventListener("offline", () => reconnect(true));
addEventListener("online", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
document.addEventListener("visibilitychange", connect);
