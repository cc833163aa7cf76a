// The lab's buttons. A change of value asks again; a change of shape has the server draw the forms again first.

import { controlButtons } from "/static/values.js";
import { ask, showTrouble, stop } from "./asking.js";
import { UNREACHABLE, one, query } from "./page.js";
import { mode, question, readAsk } from "./reading.js";
import { markChanges, sideButtons } from "./sides.js";

const keepAsk = (value) => (one("#question").dataset.ask = JSON.stringify(value));

let redraws = 0;
async function redraw(shown, open = one(".side[open]")?.id) {
  const turn = ++redraws;
  const reply = await fetch(`/lab?${query(shown)}`).catch(() => null);
  if (!reply?.ok) return showTrouble(reply ? (await reply.json()).error : { message: UNREACHABLE });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (turn !== redraws) return;
  const focused = document.activeElement.id;
  for (const part of ["#question", "#sides"]) one(part).replaceWith(one(part, fresh));
  document.getElementById(open)?.setAttribute("open", "");
  document.getElementById(focused)?.focus({ preventScroll: true });
  if (!shown.ask.measure && shown.ask.steps?.length) one("#scenario input").value = one("#paths option").value;
  if (mode() === "build") keepAsk(readAsk()); // a new step's form comes with its first choices made
  refresh();
}

function refresh() {
  document.body.dataset.showing = mode();
  markChanges();
  ask();
}

const buttons = {
  ...controlButtons,
  ...sideButtons,
  stop,
  again: ask,
  async pick(button) {
    await redraw({ ...question(), ask: JSON.parse(button.value) });
    if (one(".answer").offsetLeft === one(".asking").offsetLeft) one(".answer").scrollIntoView(); // it is below the list
  },
  remove(button) {
    const card = button.closest(".card, .side");
    card.remove();
    if (card.matches(".card")) keepAsk(readAsk());
    redraw(question());
  },
  addSide() {
    const shown = question();
    shown.sides.push({ ...shown.sides.at(-1), label: `House rules ${shown.sides.length}` });
    redraw(shown, null);
  },
};

const choices = {
  game: (name) => location.assign(`/lab?rules=${encodeURIComponent(name)}`),
  "add-sheet"(value) {
    const [stem, sheet] = JSON.parse(value);
    const built = readAsk();
    let id = stem;
    for (let number = 2; id in built.sheets; number++) id = `${stem}_${number}`;
    built.sheets[id] = sheet;
    redraw({ ...question(), ask: built });
  },
  "add-step"(action) {
    const built = readAsk();
    built.steps.push({ action });
    redraw({ ...question(), ask: built });
  },
};

function edited({ target }) {
  if (target.id in choices) return choices[target.id](target.value);
  if (target.matches("[data-rules]")) return redraw(question());
  if (target.closest("[data-mode=build]")) {
    keepAsk(readAsk());
    one(".gallery [aria-current]")?.removeAttribute("aria-current");
  }
  refresh();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) buttons[button.dataset.do](button);
});
document.addEventListener("input", edited);
// The controls' own buttons send only a change. Any other has been heard as input already.
document.addEventListener("change", (event) => !event.isTrusted && !event.target.matches("select") && edited(event));
document.addEventListener("submit", (event) => event.preventDefault());
refresh();
