// The page's one dialog, and where errors are shown.

import { get } from "./api.js";
import { morph, parse } from "./dom.js";
import { inScreenWords } from "./messages.js";

export const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
const typedIn = new WeakSet();
let source, fading;
let asked = 0;

export function show(content) {
  asked++;
  dialog.replaceChildren(content);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector("h2").focus();
  document.dispatchEvent(new Event("opened"));
}

export async function open(url) {
  const turn = ++asked;
  const reply = await get(url);
  if (turn !== asked) return;
  if (reply.error) return complain(reply.error.message);
  source = url;
  show(parse(reply.html));
}

/** Fetch the open dialog again, keeping what has been entered. */
export async function redraw(url = source) {
  const [turn, shown] = [(redraw.turn = Symbol()), dialog.firstElementChild];
  const reply = await get(url);
  if (turn === redraw.turn && shown === dialog.firstElementChild && reply.html) morph(dialog, parse(reply.html));
}

export function close() {
  dialog.close();
  dialog.replaceChildren();
}

/** Whether leaving the dialog would lose something typed. A number that was only tapped up or down doesn't count. */
const holdsTyping = () =>
  [...dialog.querySelectorAll("input:not([type]), textarea")].some(
    (box) => typedIn.has(box) && box.value !== box.defaultValue && !box.closest("[data-outlook], [data-keypad]"),
  );

export const mayLeave = () => !holdsTyping() || confirm("Throw away what you have typed?");

export const dismiss = () => mayLeave() && close();

/** Say what went wrong: in the form or dialog that it came from, or else over the page. */
export function complain(message, form) {
  const place = (form ?? dialog).querySelector(".problem");
  if (place) {
    place.textContent = inScreenWords(message, place.closest("form"));
    place.scrollIntoView({ block: "nearest" });
    return;
  }
  close();
  toast.textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => (toast.textContent = ""), 5000);
}

dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
dialog.addEventListener("input", ({ target }) => typedIn.add(target));
// A browser lets a page stop only the first "cancel" in a row, so Esc is taken before it becomes one.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing || !holdsTyping()) return;
  event.preventDefault();
  dismiss();
});
dialog.addEventListener("cancel", (event) => event.cancelable && !mayLeave() && event.preventDefault()); // a phone's Back
// A reload or a link. A form that is on its way may itself be what reloads the page.
addEventListener("beforeunload", (event) => holdsTyping() && !dialog.querySelector("[data-sending]") && event.preventDefault());
// A tap outside closes it, unless that would lose something typed, or is the second half of a double tap.
dialog.addEventListener("click", (event) => {
  if (event.target === dialog && event.detail === 1 && !holdsTyping()) close();
});
document.addEventListener("drawn", () => dialog.querySelector("[data-live]") && redraw());
