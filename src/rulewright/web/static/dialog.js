// The page's one dialog, and where errors are shown.

import { get } from "./api.js";
import { morph, parse } from "./dom.js";
import { inScreenWords } from "./messages.js";

export const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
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
// A tap outside closes it, unless that would lose something typed, or is the second half of a double tap.
dialog.addEventListener("click", (event) => {
  const typed = [...dialog.querySelectorAll("input:not([type]), textarea")].some((it) => it.value !== it.defaultValue);
  if (event.target === dialog && event.detail === 1 && !typed) close();
});
document.addEventListener("drawn", () => dialog.querySelector("[data-live]") && redraw());
