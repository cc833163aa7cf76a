// The forms for a card's drafts, which are JSON on the card (see lab/drafts/draft.py). Each control changes one value in
// them, and the server draws the forms again, with their problems and sentences.

import { post } from "/static/api.js";
import { morph, parse } from "/static/dom.js";
import { all, one } from "../page.js";
import { keptAsk } from "../reading.js";
import { readSide, showCardProblem } from "./card.js";
import { change, rename } from "./naming.js";
import { offerNames } from "./offers.js";
import { refreshTryOut } from "./scratch.js";

const AT_THE_END = "+";

/** Each card's drafts from before its last change, to go back to if the forms for a new shape can't be had. */
const onScreen = new WeakMap();
const latest = new WeakMap();
const underWay = new WeakMap();

/** Change the list or table that holds a path's last key, making whatever isn't there yet. */
function edit(side, path, how) {
  if (!one(".mechanics", side).inert) onScreen.set(side, side.dataset.drafts);
  const empty = (key) => (typeof key === "number" || key === AT_THE_END ? [] : {});
  const inside = (holder, key, at) => (Object.hasOwn(holder, key) && holder[key]) || (holder[key] = empty(path[at + 1]));
  change(side, (drafts) => how(path.slice(0, -1).reduce(inside, drafts), path.at(-1)));
}

const formAt = (side, at) => one(`.mechanic[data-at="${at}"]`, side);
const offered = (side) => one("[data-offered]", side).dataset.offered;
const tell = (event) => document.dispatchEvent(new Event(event));

/** Typing keeps the forms in place. A change of shape, at the path `reshaped`, replaces them and goes there. */
async function redraw(side, reshaped = null) {
  const holder = one(".mechanics", side);
  const turn = { reshaped: reshaped ?? (holder.inert ? latest.get(side).reshaped : null) };
  latest.set(side, turn);
  holder.inert = Boolean(turn.reshaped); // until then, its paths are out of date
  if (!holder.inert) tell("lab:keep");
  await underWay.get(side); // one at a time, or quick typing would have the server draw every keystroke
  if (latest.get(side) !== turn) return;
  underWay.set(side, post("/lab/rules/mechanics", { card: readSide(side) }));
  const reply = await underWay.get(side);
  if (latest.get(side) !== turn) return;
  showCardProblem(side, reply.error);
  if (reply.error && holder.inert) {
    side.dataset.drafts = onScreen.get(side);
    for (const menu of all("[data-put]", holder)) menu.value = "";
    holder.inert = false;
    return;
  }
  const before = offered(side);
  holder.inert = false;
  if (reply.html !== undefined) turn.reshaped ? replaceForms(side, parse(reply.html), turn.reshaped) : morph(holder, parse(reply.html));
  offerNames(document.activeElement); // there may be new ones
  tell("lab:ask");
  if (offered(side) !== before) tell("lab:question");
  refreshTryOut(side);
}

/** Only the form that changed is left open, with the caret in the new part's first box that needs filling. */
function replaceForms(side, fresh, place) {
  const folds = () => all(`.mechanic[data-at="${place[0]}"] details`, side);
  const unfolded = folds().map((each) => each.open);
  one(".mechanics", side).replaceChildren(fresh);
  const form = formAt(side, place[0]);
  if (!form) return;
  form.open = true;
  folds().forEach((each, at) => (each.open ||= unfolded[at]));
  const isThere = (box) => place.every((step, at) => JSON.parse(box.dataset.path)[at] === step);
  const boxes = all(".fields [data-path]", form).filter(isThere);
  if (place.length === 1) form.scrollIntoView({ block: "nearest" });
  const box = boxes.find((each) => one(":scope > .to-do", each.closest(".field"))) ?? boxes[0];
  (box ?? one("summary", form)).focus({ preventScroll: !box });
}

function typed(control) {
  let value = control.type === "checkbox" ? control.checked || "" : control.value;
  if (control.matches("input:not([type]), textarea")) control.defaultValue = value; // so that a redraw can tell whether it differs
  if ("list" in control.dataset && value) value = value.split(",").map((item) => item.trim());
  edit(control.closest(".side"), JSON.parse(control.dataset.path), (holder, key) => (holder[key] = value));
  redraw(control.closest(".side"));
}

function put(control, [path, value]) {
  const side = control.closest(".side");
  let last;
  edit(side, path, (holder, key) => (holder[(last = key === AT_THE_END ? holder.length : key)] = structuredClone(value)));
  redraw(side, [...path.slice(0, -1), last]);
}

function editList(button, how) {
  const path = JSON.parse(button.value);
  edit(button.closest(".side"), path, how);
  redraw(button.closest(".side"), [path[0], null]);
}

export function giveNames() {
  rename((sides, questionChanged) => {
    const box = document.activeElement;
    if (box.matches("input[data-offers]")) {
      // A redraw leaves alone the box that she is in.
      const text = JSON.parse(box.dataset.path).reduce((holder, key) => holder?.[key], JSON.parse(box.closest(".side").dataset.drafts));
      if (typeof text === "string" && text !== box.value) box.value = text;
    }
    if (questionChanged) tell("lab:question");
    return Promise.all(sides.map((side) => redraw(side)));
  });
}

/** Build keeps an input that takes a number or dice as it was typed. */
function asInAFile(value) {
  if (typeof value !== "string") return value;
  return /^\s*[-+]?\d+\s*$/.test(value) ? Number(value) : /^\s*\d*d\d/i.test(value) ? { roll: value } : value;
}

export const mechanicButtons = {
  put: (button) => put(button, JSON.parse(button.value)),
  takeQuestion(button) {
    const { title, ...ask } = keptAsk();
    const path = JSON.parse(button.value);
    for (const { args = {} } of (ask.steps ?? []).flatMap((step) => step.one_of ?? [step])) {
      for (const [name, value] of Object.entries(args)) args[name] = asInAFile(value);
    }
    edit(button.closest(".side"), path, (question) => (question.title ||= title ?? ""));
    put(button, [path, ask]);
  },
  dropMechanic(button) {
    const side = button.closest(".side");
    const isBlank = !Object.keys(JSON.parse(side.dataset.drafts)[button.value].typed ?? {}).length;
    if (!isBlank && !confirm(`Remove “${button.dataset.title}”?`)) return;
    edit(side, [Number(button.value)], (drafts, at) => drafts.splice(at, 1));
    redraw(side, []);
  },
  dropPart: (button) => editList(button, (list, at) => list.splice(at, 1)),
  raisePart: (button) => editList(button, (list, at) => list.splice(at - 1, 0, ...list.splice(at, 1))),
  fold(button) {
    button.closest(".mechanic").open = false;
    one("summary", button.closest(".mechanic")).focus();
  },
};

document.addEventListener("input", ({ target }) => {
  if (target.matches(".mechanics [data-path]")) typed(target);
  if (target.matches(".mechanics [data-put]") && target.value) put(target, JSON.parse(target.value));
  offerNames(target);
});
document.addEventListener("change", ({ target }) => target.matches("[data-renames]") && giveNames());
document.addEventListener("focusin", ({ target }) => offerNames(target));
document.addEventListener("click", ({ target }) => offerNames(target));
