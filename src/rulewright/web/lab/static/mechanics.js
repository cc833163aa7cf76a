// The forms for a card's counters, actions and hooks. The drafts are JSON on the card (see lab/cards/drafts.py): each control
// changes one value in them, and the server draws the forms again, with their problems and sentences.

import { post } from "/static/api.js";
import { morph, parse } from "/static/dom.js";
import { offerNames } from "./offers.js";
import { all, one } from "./page.js";
import { readSide, showCardProblem } from "./card.js";
import { refreshTryOut } from "./scratch.js";

/** Each card's drafts from before its last change, to go back to if the forms for a new shape can't be had. */
const onScreen = new WeakMap();

/** Change the list or table at a path in a card's drafts. `empty` stands in for one that isn't there yet. */
function edit(side, path, empty, change) {
  if (!one(".mechanics", side).inert) onScreen.set(side, side.dataset.drafts);
  const drafts = JSON.parse(side.dataset.drafts);
  const next = (at) => (at + 1 === path.length ? empty : typeof path[at + 1] === "number" ? [] : {});
  change(path.reduce((holder, key, at) => (holder[key] ??= next(at)), drafts));
  side.dataset.drafts = JSON.stringify(drafts);
}

const latest = new WeakMap();

/** What a card adds to the question's forms. */
const offered = (side) => all("[data-offered]", side).map((each) => each.dataset.offered).join();

/** Typing keeps the forms in place. A change of shape replaces them, and gives back what is then open. */
async function redraw(side, { reshaped = false, open = all(".mechanic", side).findIndex((each) => each.open) } = {}) {
  const holder = one(".mechanics", side);
  const turn = Symbol();
  latest.set(side, turn);
  holder.inert ||= reshaped; // until then, its paths are out of date
  const reply = await post("/lab/rules/mechanics", { card: readSide(side) });
  if (latest.get(side) !== turn) return null;
  showCardProblem(side, reply.error);
  if (reply.error && holder.inert) {
    side.dataset.drafts = onScreen.get(side);
    for (const menu of all("[data-add]", holder)) menu.value = "";
    holder.inert = false;
    return null;
  }
  const before = offered(side);
  if (reply.html !== undefined) holder.inert ? holder.replaceChildren(parse(reply.html)) : morph(holder, parse(reply.html));
  holder.inert = false;
  const form = all(".mechanic", side)[open];
  if (reshaped && form) form.open = true;
  document.dispatchEvent(new Event("lab:ask"));
  if (offered(side) !== before) document.dispatchEvent(new Event("lab:question"));
  refreshTryOut(side);
  return form;
}

const reshape = (side, open) => redraw(side, { reshaped: true, open });
const indexOf = (control) => all(".mechanic", control.closest(".side")).indexOf(control.closest(".mechanic"));

function typed(control) {
  const side = control.closest(".side");
  const path = JSON.parse(control.dataset.path);
  const key = path.pop();
  let value = control.value;
  if ("flag" in control.dataset) value = control.checked;
  else if (control.type === "checkbox") value = all(":checked", control.closest("fieldset")).map((each) => each.value);
  else control.setAttribute("value", value); // so that a redraw can tell whether it differs
  edit(side, path, typeof key === "number" ? [] : {}, (holder) => {
    Array.isArray(holder) && value === "" ? holder.splice(key, 1) : (holder[key] = value);
  });
  if (key === "label") edit(side, [path[0]], {}, (draft) => delete draft.name);
  redraw(side);
}

async function add(menu) {
  const side = menu.closest(".side");
  const path = JSON.parse(menu.dataset.add);
  const item = JSON.parse(menu.value);
  const named = path.at(-1) === "args";
  let key = named ? Object.keys(item)[0] : null;
  edit(side, path, named ? {} : [], (holder) => (named ? Object.assign(holder, item) : (key = holder.push(item) - 1)));
  const form = await reshape(side, indexOf(menu));
  const inside = (control) => [...path, key].every((step, at) => JSON.parse(control.dataset.path)[at] === step);
  if (form) all("[data-path]", form).find(inside)?.focus();
}

function editList(button, change) {
  const side = button.closest(".side");
  const path = JSON.parse(button.value);
  const index = path.pop();
  edit(side, path, [], (list) => change(list, index));
  reshape(side, indexOf(button));
}

export const mechanicButtons = {
  async addMechanic(button) {
    const side = button.closest(".side");
    let index;
    edit(side, [], [], (drafts) => (index = drafts.push({ part: button.value }) - 1));
    const form = await reshape(side, index);
    if (form) all("[data-path]", form)[button.value === "after" ? 1 : 0].focus();
  },
  dropMechanic(button) {
    const side = button.closest(".side");
    const isBlank = Object.keys(JSON.parse(side.dataset.drafts)[button.value]).length === 1;
    if (!isBlank && !confirm(`Remove “${button.dataset.title}”?`)) return;
    edit(side, [], [], (drafts) => drafts.splice(button.value, 1));
    reshape(side, -1);
  },
  dropPart: (button) => editList(button, (list, index) => list.splice(index, 1)),
  raisePart: (button) => editList(button, (list, index) => list.splice(index - 1, 0, ...list.splice(index, 1))),
  fold(button) {
    button.closest(".mechanic").open = false;
    one("summary", button.closest(".mechanic")).focus();
  },
};

document.addEventListener("input", ({ target }) => {
  if (target.matches(".mechanics [data-path]")) typed(target);
  if (target.matches(".mechanics [data-add]") && target.value) add(target);
  offerNames(target);
});
document.addEventListener("focusin", ({ target }) => offerNames(target));
document.addEventListener("click", ({ target }) => offerNames(target));
