// Offers names, words and signs under the box of an expression, to suit what has been typed so far.

import { element } from "/static/dom.js";
import { all, one } from "../page.js";

const MOST = 12;
const ARITHMETIC = [["+", "plus"], ["-", "minus"], ["*", "times"], ["/", "divided by"]];
const EQUALITY = [["==", "is"], ["!=", "is not"]];
const ORDER = [[">", "is over"], [">=", "is at least"], ["<", "is under"], ["<=", "is at most"]];
const JOINS = [["and", "and"], ["or", "or"]];

/** The names in scope at a box, each with the words that it can be: those of earlier steps first. */
function namesAt(box) {
  const steps = all(".step", box.closest(".mechanic"));
  const step = box.closest(".step");
  const earlier = step ? steps.slice(0, steps.indexOf(step)) : JSON.parse(box.dataset.path)[2] === "args" ? steps : [];
  return Object.assign({}, ...earlier.map((each) => JSON.parse(each.dataset.made)), JSON.parse(box.closest(".mechanic").dataset.names));
}

/** What could come next, as pairs of the text to put in and its label, and how much typed text each replaces. */
function offersFor(box) {
  const names = namesAt(box);
  const first = JSON.parse(box.dataset.offers);
  const [, before, word] = box.value.slice(0, box.selectionStart).match(/^(.*?)([\p{L}\w.]*)$/u);
  if (first === "template") {
    const begun = before.endsWith("{") ? `{${word}` : "";
    const fitting = Object.keys(names).filter((name) => name.includes(begun.slice(1)) && !name.startsWith("options."));
    return [fitting.map((name) => [`{${name}}`, name]), begun];
  }
  const afterValue = /[\p{L}\w)\]'"]\s+$/u.test(before) && !/(^|\s)(and|or|not|has)\s+$/.test(before);
  if (afterValue) {
    const last = before.trim().match(/[\p{L}\w.]*$/u)[0];
    const compared = /[=<>]|\shas\s/.test(before.split(/\s(?:and|or)\s/).at(-1));
    const comparisons = names[last]?.length ? EQUALITY : [...EQUALITY, ...ORDER, ...ARITHMETIC.slice(0, 2)];
    const signs = first !== "condition" ? ARITHMETIC : compared ? JOINS : comparisons;
    return [signs.filter(([, label]) => label.startsWith(word)), word];
  }
  const subject = before.match(/([\p{L}\w.]+)\s*(?:==|!=|has)\s*$/u)?.[1];
  const words = names[subject]?.length ? names[subject] : Array.isArray(first) && first.length && !before ? first : null;
  const quoted = (text) => (/^[\p{L}\w][\p{L}\w.-]*$/u.test(text) || text in names ? text : JSON.stringify(text));
  const typed = word.toLowerCase();
  const matching = (words ?? Object.keys(names)).filter((name) => name.toLowerCase().includes(typed));
  const begins = (name) => name.split(".").some((part) => part.startsWith(typed)) || name.startsWith(typed);
  const found = /^\d/.test(word) ? [] : [...matching.filter(begins), ...matching.filter((name) => !begins(name))];
  return [found.map((name) => [quoted(name), name]), word];
}

let showing = "";

export function offerNames(box) {
  if (!box.matches?.("[data-offers]")) return;
  const [offers, replaced] = offersFor(box);
  const holder = one(":scope > .offers", box.closest(".step") ?? box.closest(".field"));
  const now = JSON.stringify([box.dataset.path, offers, replaced]);
  if (holder.hasChildNodes() && showing === now) return;
  showing = now;
  const buttons = offers.slice(0, MOST).map(([text, label]) => {
    const button = Object.assign(element("button", label), { type: "button" });
    button.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the caret
    button.addEventListener("click", () => {
      box.setRangeText(`${text} `, box.selectionStart - replaced.length, box.selectionEnd, "end");
      box.focus();
      box.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return button;
  });
  const more = offers.length > MOST ? [element("small", "Type a few letters for more.")] : [];
  for (const other of all(".offers")) other.replaceChildren();
  holder.replaceChildren(...buttons, ...more);
}
