// Tries a card's rules on scratch sheets: see lab/cards/scratch.py.

import { newKey, post } from "/static/api.js";
import { element, parse } from "/static/dom.js";
import { valuesOf } from "/static/values.js";
import { readSide } from "./card.js";
import { all, one } from "./page.js";

const waiting = new WeakMap(); // a try that has stopped at a choice
const latest = new WeakMap();

function readScratch(side) {
  const holder = one("[data-scratch]", side);
  if (!holder) return {};
  const scratch = JSON.parse(holder.dataset.scratch);
  for (const form of all("[data-scratch-sheet]", holder)) Object.assign(scratch.sheets[form.dataset.scratchSheet], valuesOf(form));
  const action = one("[data-try]", holder).value;
  return { ...scratch, action, args: action === scratch.action ? valuesOf(one("[data-args]", holder)) : {} };
}

async function show(side, scratch) {
  const holder = one(".try-out > div", side);
  latest.set(side, scratch);
  const reply = await post("/lab/rules/try", { card: readSide(side), scratch });
  if (latest.get(side) !== scratch) return;
  waiting.set(side, scratch);
  const opened = all("details", holder).map((each) => each.open);
  const hadFocus = holder.contains(document.activeElement);
  const focused = document.activeElement.matches("[data-try]") ? "[data-try]" : ".primary";
  holder.replaceChildren(reply.error ? element("p", reply.error.message, "problem") : parse(reply.html));
  all("details", holder).forEach((each, at) => (each.open = opened[at]));
  if (hadFocus) one(focused, holder)?.focus();
}

/** After a change to the mechanics, the sheets start afresh, so that they show it. */
export function refreshTryOut(side) {
  if (one(".try-out", side).open) show(side, { action: readScratch(side).action });
}

export const scratchButtons = {
  playTry: (button) => show(button.closest(".side"), { ...readScratch(button.closest(".side")), seed: newKey() }),
  resetTry: (button) => refreshTryOut(button.closest(".side")),
  answerTry(button) {
    const scratch = waiting.get(button.closest(".side"));
    show(button.closest(".side"), { ...scratch, choices: [...(scratch.choices ?? []), JSON.parse(button.value)] });
  },
};

document.addEventListener("toggle", ({ target }) => target.matches(".try-out") && refreshTryOut(target.closest(".side")), true);
document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-try], [data-args] select")) show(target.closest(".side"), readScratch(target.closest(".side")));
});
