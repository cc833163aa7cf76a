// Takes the faces of real dice as they look, or a pool's count of successes.

import { dialog, show } from "./dialog.js";
import { element } from "./dom.js";

const MAX_NUMBER_KEYS = 31;
const MAX_WORD_KEYS = 120;

/** A face, as templates/story.html draws it. */
function die([face, look], kind) {
  const drawn = element("span", look, "die counts");
  if (kind.name) drawn.classList.add("words");
  if (!kind.keys.length) drawn.dataset.sides = kind.sides;
  if (!kind.keys.length && kind.sides === 6) drawn.dataset.pips = face;
  return drawn;
}

/** The keys for one kind of die, each as what to send and how it looks. None if there would be too many. */
function keysOf({ keys, sides, first = 1 }) {
  if (keys.length) return keys.length <= MAX_WORD_KEYS ? keys : [];
  return Array.from({ length: sides <= MAX_NUMBER_KEYS ? sides : 0 }, (_, index) => [first + index, `${first + index}`]);
}

/** The key for what was typed. Anything else is sent as it is, and the server says what is wrong with it. */
function typedKey(text, kind) {
  const known = kind.keys.find(([, look]) => look.toLowerCase() === text.toLowerCase());
  return known ?? [/^[-+]?\d+$/.test(text) ? Number(text) : text, text];
}

/** Ask for what a `need_dice` error names. Gives the items to add to `dice`, or null if the keypad is closed. */
export function enter(need, problem = "") {
  const form = document.getElementById("keypad").content.firstElementChild.cloneNode(true);
  const part = (selector) => form.querySelector(selector);
  const counting = need.takes_count;
  const most = need.reading === "successes" ? need.count : 1; // only a kept die can succeed
  const kinds = counting ? [{ count: 1, first: 0, sides: most + 1, keys: [] }] : need.dice;
  const wanted = kinds.flatMap((kind) => Array(kind.count).fill(kind));
  const entered = [];
  let shown;

  part("h2").textContent = need.label;
  const tap = need.reading === "draw" ? "Tap the card." : wanted.length > 1 ? "Tap each face." : "Tap the face.";
  part(".soft").textContent = [...need.notices, `Now ${need.instruction}. ${counting ? "How many successes?" : tap}`].join("\n");
  part(".problem").textContent = problem;
  part(".entered").hidden = part("[data-back]").hidden = wanted.length === 1;

  return new Promise((resolve) => {
    function drawKeys(kind) {
      const keys = keysOf(kind);
      const button = (key) => {
        const drawn = Object.assign(element("button", key[1]), { type: "button", onclick: () => take(key) });
        if (!counting && !kind.keys.length && kind.sides === 6) drawn.replaceChildren(die(key, kind));
        return drawn;
      };
      part(".keys").replaceChildren(...keys.map(button));
      part(".keys").classList.toggle("few", keys.length === 6);
      part(".keys").classList.toggle("words", Boolean(kind.name));
      part(".notation").hidden = keys.length > 0;
      part("input").inputMode = kind.keys.length ? "text" : "numeric";
      if (shown) part("h2").focus(); // the key that had the focus has gone
      shown = kind;
    }

    function redraw() {
      const kind = wanted[entered.length] ?? shown;
      const next = kinds.length > 1 ? ` · next: ${kind.name || kind.label.replace(/^\d+/, "")}` : "";
      const faces = entered.map((key, index) => die(key, wanted[index]));
      part(".entered").replaceChildren(...faces, element("small", `${entered.length} of ${wanted.length}${next}`));
      if (kind !== shown) drawKeys(kind);
    }

    function take(key) {
      if (entered.length === wanted.length) return;
      entered.push(key);
      redraw();
      if (entered.length < wanted.length) return;
      form.dataset.complete = "";
      resolve(entered.map(([face]) => (counting ? { successes: face } : face)));
    }

    form.onsubmit = (event) => {
      event.preventDefault();
      take(typedKey(part("input").value.trim(), shown));
      form.reset();
    };
    form.onkeydown = ({ key }) => {
      const keys = keysOf(shown);
      const look = key === "0" && !counting && shown.sides === 10 && !shown.keys.length ? "10" : key.replace("-", "−");
      const found = keys.find((each) => each[1] === look);
      // With keys of two digits, a first digit is not yet an answer.
      if (found && !keys.some(([, other]) => /^\d\d/.test(other) && (counting || other !== "10"))) take(found);
    };
    part("[data-back]").onclick = () => (entered.pop(), redraw());
    dialog.addEventListener("close", () => resolve(null), { once: true });
    redraw();
    show(form);
  });
}
