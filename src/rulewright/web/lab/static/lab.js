// The lab's buttons. A change of value asks again; a change of shape has the server draw the forms again first.
// Other scripts can ask for either, with the events lab:ask, lab:question and lab:sides on the document,
// or with lab:keep, only for the work to be kept.

import { controlButtons } from "/static/values.js";
import { keepInAddress } from "./address.js";
import { ask, showTrouble, stop } from "./asking.js";
import { giveNames } from "./cards/mechanics.js";
import { renamed } from "./cards/naming.js";
import { markChanges, sideButtons } from "./cards/saving-and-loading.js";
import { changeGame, forgetDraft, goToGame, keepDraft, resume, showDrafts, startAfresh } from "./unsaved-work.js";
import { UNREACHABLE, all, one } from "./page.js";
import { experiment, keepAsk, keptAsk, mode, readAsk } from "./reading.js";

let redraws = 0;
async function redraw(changes = {}, open = one(".side[open]")?.id, parts = ["#question", "#sides"]) {
  const turn = ++redraws;
  const shown = { ...experiment(), ...changes };
  const reply = await fetch("/lab", { method: "POST", body: JSON.stringify(shown) }).catch(() => null);
  if (!reply?.ok) return showTrouble((await reply?.json().catch(() => null))?.error ?? { message: UNREACHABLE });
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (turn !== redraws) return;
  const focused = document.activeElement.id;
  for (const part of parts) one(part).replaceWith(one(part, fresh));
  document.getElementById(open)?.setAttribute("open", "");
  document.getElementById(focused)?.focus({ preventScroll: true });
  const { measure, until, steps } = shown.ask;
  if (!measure && !until && steps?.length && changes.ask) one("#scenario input").value = one("#paths option").value;
  if (mode() === "build" && changes.ask) keepAsk({ ...readAsk(), title: changes.ask.title }); // a new step's form comes with its first choices made
  showDrafts();
  refresh();
}

/** Changes the question's shape. */
function rebuild(change) {
  const built = readAsk();
  change(built);
  return redraw({ ask: built });
}

function refresh() {
  document.body.dataset.showing = mode();
  markChanges();
  for (const option of all("[data-step] [data-action]")) {
    const forEach = one("[data-name=each] :checked", option.closest("[data-step]"));
    const subject = all("[data-name]", option).find((field) => field.dataset.name === option.dataset.subject);
    if (subject) subject.hidden = Boolean(forEach);
  }
  ask();
}

const buttons = {
  ...controlButtons,
  ...sideButtons,
  stop,
  again: ask,
  forgetDraft,
  startAfresh,
  newGame: (button) => goToGame(button.value),
  async pick(button) {
    keepDraft(keptAsk());
    await redraw({ ask: JSON.parse(button.value) });
    if (one(".answer").offsetLeft === one(".asking").offsetLeft) one(".answer").scrollIntoView(); // it is below the list
  },
  async showOdds(button) {
    keepDraft(keptAsk());
    one("#modes [value=build]").checked = true;
    await redraw({ ask: JSON.parse(button.value) }, null, ["#question"]);
    if (one(".answer").offsetLeft === one(".asking").offsetLeft) one(".answer").scrollIntoView();
  },
  remove(button) {
    button.closest(".option, .card").remove();
    return rebuild((built) => (built.steps = built.steps.filter((step) => step.action || step.one_of)));
  },
  dropRecord: (button) => rebuild((built) => delete built.records[button.value]),
  addSide() {
    const { sides } = experiment();
    return redraw({ sides: [...sides, { ...sides.at(-1), label: `House rules ${sides.length}` }] }, null);
  },
};

const menus = {
  game: ({ value }) => changeGame(value),
  sheet: ({ value }) =>
    rebuild((built) => {
      const { sheets, records } = JSON.parse(value);
      for (const [stem, sheet] of Object.entries(sheets)) {
        let id = stem;
        for (let number = 2; !records && id in built.sheets; number++) id = `${stem}_${number}`;
        built.sheets[id] = sheet;
      }
      if (records) built.records = { ...built.records, ...records };
    }),
  step: ({ value }) => rebuild((built) => built.steps.push({ action: value })),
  option: (menu) =>
    rebuild((built) => {
      const at = all("[data-step]").indexOf(menu.closest("[data-step]"));
      const { action, args, when, one_of, ...whole } = built.steps[at];
      const added = JSON.parse(menu.value);
      built.steps[at] = one_of ? { ...built.steps[at], one_of: [...one_of, added] } : { ...whole, one_of: [{ action, args, when }, added] };
    }),
  answer({ value, name }) {
    const { choices = {}, ...kept } = keptAsk();
    value ? (choices[name] = JSON.parse(value)) : delete choices[name];
    keepOwn(Object.keys(choices).length ? { ...kept, choices } : kept);
    refresh();
  },
};

function keepOwn(built) {
  keepAsk(built);
  one("#standard [aria-current]")?.removeAttribute("aria-current");
}

function edited({ target }) {
  if (target.closest(".inventing, #load-side")) return; // these send an event once they have something to ask
  if (target.dataset.menu) return menus[target.dataset.menu](target);
  if (target.matches("[data-rules]")) return redraw();
  if (target.closest("[data-mode=build]")) keepOwn(readAsk());
  refresh();
}

/** Whatever goes wrong, the last answer must not stand as if it were to the question now showing. */
const guarded = (listener) => async (event) => {
  try {
    await listener(event);
  } catch (error) {
    showTrouble({ message: `The lab couldn't read its forms (${error.message}). Reload the page to carry on.` });
    throw error;
  }
};

const on = (type, listener) => document.addEventListener(type, guarded(listener));
on("click", async ({ target }) => {
  const button = target.closest("[data-do]");
  if (button?.closest("footer") || button?.dataset.do === "showOdds") await renamed();
  return button && buttons[button.dataset.do](button);
});
on("input", edited);
// The controls' own buttons send only a change. Any other has been heard as input already.
on("change", (event) => !event.isTrusted && !event.target.matches("select") && edited(event));
on("submit", (event) => event.preventDefault());
on("lab:ask", refresh);
on("lab:keep", keepInAddress);
on("lab:sides", ({ detail }) => redraw({ sides: detail }, null));
on("lab:question", () => redraw({}, null, ["#question"]));
addEventListener("pageshow", () => (one("#game").value = one("#question").dataset.game)); // after Back
showDrafts();
if (!(await resume())) {
  refresh();
  if (all(".side").some((side) => side.dataset.drafts.includes('"~"'))) giveNames(); // she left in the middle of one
}
