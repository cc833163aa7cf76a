// Keeps the page as the server would draw it now: on each event, after sleep, and after losing the network.

import { get, load, pause } from "./api.js";
import { parse, update } from "./dom.js";

const SILENCE = 40_000; // the server pings every 15 seconds
const RETRY = 1000;

const page = document.getElementById("page");
const offline = document.getElementById("offline");
let stream, timer, lastMessage, board;

function draw(elements) {
  const newest = () => page.querySelector(".log .entry");
  const before = newest()?.id;
  elements.forEach(update);
  if (newest() && newest().id !== before) document.getElementById("said").textContent = newest().innerText;
  offline.hidden = true;
  document.dispatchEvent(new Event("drawn"));
}

/** Fetch the whole page. It is how a page with no stream is redrawn, and how one learns why its stream ended. */
async function refresh() {
  const reply = await get(location.pathname + location.search);
  const fresh = reply.html && parse(reply.html).getElementById("page");
  if (!fresh) return reconnect(true);
  if (["screen", "table"].some((name) => fresh.dataset[name] !== page.dataset[name])) return location.reload();
  if (page.dataset.table) return;
  draw([fresh]);
  if ("waiting" in page.dataset) reconnect();
}

/** Wait until the page shows this event, so that the next tap acts on what has just happened. */
export async function caughtUp(event = 0) {
  if (!page.dataset.table) return refresh();
  if (!stream) connect();
  for (let waits = 0; waits < 50 && Number(page.dataset.last) < event; waits++) await pause(20);
}

function hangUp() {
  clearTimeout(timer);
  stream?.close();
  stream = null;
}

function reconnect(lost = false) {
  hangUp();
  offline.hidden = !lost;
  if (lost) lastMessage = undefined;
  timer = setTimeout(connect, RETRY);
}

// A browser has six connections for each host, so a hidden tab gives up its stream, unless it is a player's, which must
// hear when she is asked to roll. If too many windows hold one, the server ends this one's after a message, and it
// asks again a little later.
// A new stream begins with every fragment, so nothing that happened meanwhile is missed.
function connect() {
  hangUp();
  if (document.hidden && page.dataset.screen !== "player") return;
  if (!page.dataset.table) return refresh();
  stream = new EventSource(`${page.dataset.stream ?? "/live"}?campaign=${page.dataset.table}`);
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(() => reconnect(true), SILENCE);
  };
  heard();
  stream.addEventListener("ping", heard);
  stream.addEventListener("message", ({ data }) => {
    heard();
    if (data !== lastMessage) draw(JSON.parse(data).map((html) => parse(html).firstElementChild));
    lastMessage = data;
  });
  stream.addEventListener("board", () => (board ??= load("../board/static/board.js")));
  for (const name of ["board", "ghost", "pointed"]) {
    stream.addEventListener(name, ({ data }) => board?.then((it) => it.receive(name, JSON.parse(data))));
  }
  stream.addEventListener("later", () => reconnect());
  stream.addEventListener("lobby", () => document.dispatchEvent(new Event("drawn")));
  stream.addEventListener("reload", () => (hangUp(), location.reload()));
  stream.addEventListener("error", () => (reconnect(true), refresh()));
}

if (page.dataset.table || "waiting" in page.dataset) connect();
if (page.dataset.table) addEventListener("offline", () => reconnect(true));
addEventListener("online", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
document.addEventListener("visibilitychange", connect);
