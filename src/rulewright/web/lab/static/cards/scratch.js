// Tries a card's rules on scratch sheets: see lab/cards/scratch.py.

import { newKey, post } from "/static/api.js";
import { element, parse } from "/static/dom.js";
import { fieldsIn, valuesOf } from "/static/values.js";
import { all, one } from "../page.js";
import { readSide } from "./card.js";

const waiting = new WeakMap(); // a try that has stopped at a choice
const latest = new WeakMap();

/** Keeps on the card what the try-out's forms now say. */
function keepScratch(side) {
  const holder = one("[data-state]", side);
  const { action: was, sheets = {} } = JSON.parse(holder.dataset.state);
  for (const form of all("[data-scratch-sheet]", holder)) {
    const changes = (sheets[form.dataset.scratchSheet] ??= {});
    for (const field of fieldsIn(form)) delete changes[field.dataset.name];
    Object.assign(changes, valuesOf(form));
  }
  const action = one("[data-try]", holder).value;
  side.dataset.scratch = JSON.stringify({ action, sheets, args: action === was ? valuesOf(one("[data-args]", holder)) : {} });
  document.dispatchEvent(new Event("lab:keep"));
}

const lines = (side) => JSON.parse(one("[data-lines]", side)?.dataset.lines ?? "[]");

async function show(side, trying = { lines: lines(side) }) {
  const holder = one(".try-out > div", side);
  latest.set(side, trying);
  const reply = await post("/lab/rules/try", { card: readSide(side), trying });
  if (latest.get(side) !== trying) return;
  waiting.set(side, trying);
  const opened = all("details", holder).map((each) => each.open);
  const hadFocus = holder.contains(document.activeElement);
  const focused = document.activeElement.matches("[data-try]") ? "[data-try]" : ".primary";
  holder.replaceChildren(reply.error ? element("p", reply.error.message, "problem") : parse(reply.html));
  all("details", holder).forEach((each, at) => (each.open = opened[at]));
  if (hadFocus) one(focused, holder)?.focus();
  if (!reply.error && trying.seed) keepScratch(side);
}

export function refreshTryOut(side) {
  if (one(".try-out", side).open) show(side);
}

export const scratchButtons = {
  playTry: (button) => show(button.closest(".side"), { lines: lines(button.closest(".side")), seed: newKey() }),
  resetTry(button) {
    const side = button.closest(".side");
    side.dataset.scratch = JSON.stringify({ action: one("[data-try]", side).value });
    document.dispatchEvent(new Event("lab:keep"));
    show(side, {});
  },
  answerTry(button) {
    const trying = waiting.get(button.closest(".side"));
    show(button.closest(".side"), { ...trying, choices: [...(trying.choices ?? []), JSON.parse(button.value)] });
  },
};

document.addEventListener("toggle", ({ target }) => target.matches(".try-out") && refreshTryOut(target.closest(".side")), true);
for (const type of ["input", "change"]) {
  document.addEventListener(type, ({ target }) => {
    if (!target.closest("[data-state]")) return;
    keepScratch(target.closest(".side"));
    if (type === "input" && target.matches("[data-try], [data-args] select")) show(target.closest(".side"));
  });
}
