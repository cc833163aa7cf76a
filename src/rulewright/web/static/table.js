// Works every page from its attributes, so that no game needs a script.
//
//   data-open="URL"     a button that opens a dialog
//   data-post="JSON"    a button or form that sends a request: to /api, or to its data-url
//   data-with="JSON"    a button that sends its form with these fields added
//   data-then, -else    the dialog to open if that succeeds, or is refused; data-stay keeps the dialog open
//   data-go             the page to go to if it succeeds
//   data-auto           a form that is sent whenever it changes; data-clear empties one once it is sent
//   data-preview        a form that shows its chances; data-source redraws it when a data-reloads control changes
//   data-confirm        a question to ask first
//   data-keep           something that a live update leaves alone; data-live is a dialog that gets them too
//   data-do="NAME"      one of the small jobs below

import { load } from "./api.js";
import "./choices.js";
import { close, complain, dialog, dismiss, mayLeave, open, redraw } from "./dialog.js";
import { caughtUp } from "./live.js";
import { send, wholeRequest } from "./sending.js";
import { advised, said } from "./features/talk.js";
import { controlButtons, unfilled, valuesOf } from "./values.js";

const DOUBLE_TAP = { ms: 350, pixels: 24 };
const TYPING_PAUSE = 250;

const jobs = { ...controlButtons, close: dismiss, print: () => print() };
const preview = async (...given) => (await load("./preview.js")).preview(...given);
const busy = new WeakSet();
let lastTap, typing;

async function act(origin, request) {
  if (busy.has(origin)) return;
  const [form, within] = [origin.closest("form"), dialog.contains(origin)];
  const { then, else: otherwise, stay, clear, go } = origin.dataset;
  const boxes = clear === undefined ? [] : [...form.querySelectorAll("[data-kind] :is(input, textarea)")];
  const sent = boxes.map((box) => box.value);
  busy.add(origin);
  origin.toggleAttribute("data-sending", within);
  const reply = await send(origin, request);
  if (reply?.error) {
    if (otherwise && reply.error.code !== "offline") await open(otherwise);
    if (!otherwise || !request.op || !dialog.open) complain(advised(reply.error.message, request), form?.isConnected ? form : null);
  } else if (reply) {
    form?.querySelector(".problem")?.replaceChildren();
    // Whatever was typed while it was on its way stays.
    for (const [index, box] of boxes.entries()) if (box.value.startsWith(sent[index])) box.value = box.value.slice(sent[index].length);
    if (go) return location.assign(go);
    if (then) await open(then);
    else if (within ? stay === undefined : request.dice) close();
    await caughtUp(reply.event?.id);
    if (stay !== undefined && dialog.querySelector("[data-live]")) await redraw();
  }
  origin.removeAttribute("data-sending");
  busy.delete(origin);
}

function press(button, request) {
  const question = button.dataset.confirm;
  if (!question || confirm(question)) act(button, request);
}

// The second half of a double tap would land on whatever has taken the first one's place.
function dropDoubleTap(event) {
  const { detail, timeStamp, clientX, clientY } = event;
  const near = lastTap && Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (detail && !near) lastTap = undefined; // a tap elsewhere has come between
  if (!detail || !near || timeStamp - lastTap.timeStamp > DOUBLE_TAP.ms) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", dropDoubleTap, { capture: true });

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { do: job, open: url, post } = button.dataset;
  if (job) return jobs[job](button);
  if (url || post || button.dataset.with || button.matches("form :not([type=button]), [data-complete] *")) lastTap = event;
  if (url) mayLeave() && open(url);
  else if (button.dataset.with && button.type === "button") submit(button.form, button);
  else if (post) press(button, JSON.parse(post));
});

function submit(form, button) {
  const missing = unfilled(form);
  if (!missing) return act(form, button?.matches("[data-say]") ? said(form) : wholeRequest(form, button));
  complain(`Still to fill in: ${missing.dataset.required}.`, form);
  missing.querySelector("input, textarea, select")?.focus();
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

function autosave(form) {
  form.toggleAttribute("data-keep", true);
  clearTimeout(form.saving);
  form.saving = setTimeout(() => {
    if (busy.has(form)) return autosave(form);
    form.toggleAttribute("data-keep", false);
    act(form, wholeRequest(form));
  }, TYPING_PAUSE);
}

document.addEventListener("change", async ({ target }) => {
  if (target.dataset.portrait && target.files.length) return (await load("./features/portraits.js")).setPortrait(target);
  if ("realDice" in target.dataset) return rememberDice(target.checked);
  const { form } = target;
  if (form?.hasAttribute("data-auto")) return autosave(form);
  if (!form?.hasAttribute("data-preview")) return;
  form.querySelector(".problem").replaceChildren();
  if (target.closest("[data-reloads]") && form.dataset.source) {
    await redraw(`${form.dataset.source}&args=${encodeURIComponent(JSON.stringify(valuesOf(form)))}`);
  }
  preview(form, true);
});

/** `@` in the dice box needs a sheet to read. Coming to a secret one ticks In secret. */
function offerSheets(form, changed) {
  const whose = form.querySelector("select");
  if (!whose) return;
  const picked = whose.hidden || changed === whose;
  whose.hidden = !form.querySelector("input").value.includes("@");
  if (picked && !whose.hidden && "secret" in whose.selectedOptions[0].dataset) form.querySelector("[data-extra=secret]").checked = true;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("#notation :is(input:not([type]), select)")) offerSheets(target.form, target);
  if (!target.form?.hasAttribute("data-preview") || target.matches("[type=checkbox], [type=radio]")) return;
  clearTimeout(typing);
  typing = setTimeout(() => preview(target.form, true), TYPING_PAUSE);
});

document.addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
  const writing = target.matches("input:not([type=checkbox]), textarea, select");
  if (!key || ctrlKey || metaKey || altKey || repeat || writing || dialog.open) return;
  const found = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
  if (!found) return;
  event.preventDefault();
  found.matches("button") ? found.click() : found.focus();
});

// Whether someone rolls real dice is a habit of theirs, so the device remembers it.
let realDice = false;

function rememberDice(wanted) {
  try {
    if (wanted !== undefined) localStorage.realDice = realDice = wanted;
    realDice = localStorage.realDice === "true";
  } catch {
    realDice = wanted ?? realDice; // storage is off, so it lasts as long as the page
  }
  for (const box of document.querySelectorAll("[data-real-dice]")) box.checked = realDice;
}

for (const name of ["opened", "drawn"]) {
  document.addEventListener(name, () => {
    rememberDice();
    if (document.getElementById("drawer")) load("./features/handouts.js");
    const form = dialog.querySelector("[data-preview]");
    if (form) preview(form);
  });
}
rememberDice();
