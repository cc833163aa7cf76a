// "How will this go?": asks for the chart when its dialog opens, and again when a dial or the table changes.

import { complain, dialog } from "../dialog.js";
import { morph, parse } from "../dom.js";
import { read } from "../values.js";

const TYPING_PAUSE = 300;

const panel = () => dialog.querySelector("[data-outlook]");
const lastEvent = () => document.getElementById("page").dataset.last;
let dials = {}; // only those that the GM has set, so that the rest follow the table
let wanted, working, typing, shownEvent;

async function draw(form, { live, ...asked }) {
  const query = new URLSearchParams({ request: JSON.stringify({ dials, ...JSON.parse(form.dataset.outlook), ...asked }) });
  const reply = await fetch(`/dialog/outlook/chart?${query}`, { headers: { Prefer: "errors-in-body" } });
  const failed = reply.headers.get("content-type").includes("json");
  const body = await (failed ? reply.json() : reply.text());
  if (!form.isConnected || wanted) return;
  if (failed && live) return void ([dials, wanted] = [{}, {}]); // a dial has gone with its sheet
  if (failed) return complain(body.error.message, form);
  const [chart, fresh] = [form.querySelector("[data-chart]"), parse(body)];
  if (asked.best) return chart.querySelector("[data-best]")?.replaceWith(...fresh.querySelectorAll("[data-best], [data-advice]"));
  if (asked.even) dials[asked.even] = Number(fresh.querySelector("[data-even-at]").dataset.evenAt);
  morph(chart, fresh);
  if (chart.querySelector("[data-best]")) wanted = { best: true };
}

// One question at a time: hanging up on one would stop its worker, and a new one takes a second to start.
async function ask(asked = {}) {
  wanted = asked;
  if (working) return;
  working = true;
  for (let form; wanted && (form = panel()); ) {
    const next = wanted;
    [wanted, shownEvent] = [null, lastEvent()];
    form.querySelector(".problem").replaceChildren();
    form.setAttribute("aria-busy", !next.best);
    await draw(form, next).catch(() => form.isConnected && complain("The table can't be reached. Try again.", form));
    form.removeAttribute("aria-busy");
  }
  [wanted, working] = [null, false];
}

function turned({ target }) {
  const field = target.closest("[data-outlook] [data-kind]");
  if (!field || read(field) === null || read(field) === dials[field.dataset.name]) return;
  dials[field.dataset.name] = read(field);
  dialog.querySelector("[data-apply]")?.remove(); // it was for the dials as they were
  clearTimeout(typing);
  typing = setTimeout(ask, TYPING_PAUSE);
}

document.addEventListener("opened", () => {
  dials = {};
  if (panel()) ask();
});
document.addEventListener("drawn", () => panel() && shownEvent !== lastEvent() && ask({ live: true }));
dialog.addEventListener("input", turned);
dialog.addEventListener("change", turned);
dialog.addEventListener("submit", (event) => event.target === panel() && event.preventDefault());
dialog.addEventListener("click", ({ target }) => {
  const even = target.closest("[data-even]")?.dataset.even;
  if (!even) return;
  clearTimeout(typing);
  ask({ even });
});
