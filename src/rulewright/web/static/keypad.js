// Takes the faces of real dice, or a pool's count of successes.

import { dialog, show } from "./dialog.js";
import { element } from "./dom.js";

const MAX_KEYS = 31;

function die(face, need) {
  const drawn = element("span", face, "die counts");
  drawn.dataset.sides = need.sides;
  if (need.sides === 6) drawn.dataset.pips = face;
  return drawn;
}

/** Ask for what a `need_dice` error names. Gives the items to add to `dice`, or null if the keypad is closed. */
export function enter(need, problem = "") {
  const form = document.getElementById("keypad").content.firstElementChild.cloneNode(true);
  const part = (selector) => form.querySelector(selector);
  const counting = need.reading === "successes";
  const [first, keys] = counting ? [0, need.count + 1] : [need.first_face, need.sides];
  const faces = [];

  part("h2").textContent = need.label;
  const asks = counting ? "How many successes?" : need.count > 1 ? "Tap each face." : "Tap the face.";
  part(".soft").textContent = [...need.notices, `Now ${need.instruction}. ${asks}`].join("\n");
  part(".problem").textContent = problem;
  part(".notation").hidden = keys <= MAX_KEYS;
  part(".keys").classList.toggle("few", keys === 6);
  part(".entered").hidden = part("[data-back]").hidden = counting || need.count === 1;
  Object.assign(part("input"), { min: first, max: first + keys - 1 });

  return new Promise((resolve) => {
    const redraw = () =>
      part(".entered").replaceChildren(...faces.map((face) => die(face, need)), element("small", `${faces.length} of ${need.count}`));
    const take = (number) => {
      faces.push(number);
      redraw();
      if (!counting && faces.length < need.count) return;
      form.dataset.complete = "";
      resolve(counting ? [{ successes: number }] : faces.slice(0, need.count));
    };
    for (let number = first; keys <= MAX_KEYS && number < first + keys; number++) {
      const key = element("button", number);
      key.type = "button";
      if (!counting && need.sides === 6) key.replaceChildren(die(number, need));
      key.onclick = () => take(number);
      part(".keys").append(key);
    }
    form.onsubmit = (event) => {
      event.preventDefault();
      take(Number(part("input").value));
      form.reset();
    };
    form.onkeydown = ({ key }) => {
      if (!/^\d$/.test(key) || first + keys > 10 + !counting) return;
      const number = key === "0" && !counting && need.sides === 10 ? 10 : Number(key);
      if (number >= first && number < first + keys) take(number);
    };
    part("[data-back]").onclick = () => (faces.pop(), redraw());
    dialog.addEventListener("close", () => resolve(null), { once: true });
    redraw();
    show(form);
  });
}
