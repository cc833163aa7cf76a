// Reads the lab's forms as an experiment: see lab/experiment.py.

import { valuesOf } from "/static/values.js";
import { readSide } from "./cards/card.js";
import { all, one } from "./page.js";

// A title is of the question as it came, so it goes once the forms are touched.
const FROM_FORMS = ["title", "sheets", "steps", "measure", "repeat", "until", "given", "best", "against", "method", "trials", "effort", "over", "target"];

const parts = (text, separator) => (text ?? "").split(separator).map((part) => part.trim()).filter(Boolean);
const oneOrList = (items) => (items.length > 1 ? items : items[0]);

/** A typed value: 3, 0.5, 50%, true, or else a word. */
function typed(text) {
  if (/^-?[\d.]+\s*%$/.test(text)) return Number(`${parseFloat(text)}e-2`);
  return /^(true|false|null)$/.test(text) ? JSON.parse(text) : Number.isNaN(Number(text)) ? text : Number(text);
}

export const mode = () => one("#modes :checked").value;

/** The question is kept as it came until its forms are touched, so that a standard one keeps its title. */
export const keptAsk = () => JSON.parse(one("#question").dataset.ask);
export const keepAsk = (ask) => (one("#question").dataset.ask = JSON.stringify(ask));

/** The question as its forms now have it. What has no form, such as a copied encounter, stays as it was. */
export function readAsk() {
  const kept = keptAsk();
  const sheets = all("[data-sheet]").map((form) => [form.dataset.sheet, { kind: form.dataset.of, ...valuesOf(form) }]);
  const scenario = valuesOf(one("#scenario"));
  const over = all(".axis").map(valuesOf).filter((axis) => axis.vary).map(readAxis);
  const { target } = valuesOf(one("#seek"));
  if (!scenario.best) delete scenario.against;
  return {
    ...Object.fromEntries(Object.entries(kept).filter(([name]) => !FROM_FORMS.includes(name))),
    sheets: Object.fromEntries(sheets),
    steps: all("[data-step]").map(readStep),
    ...scenario,
    measure: oneOrList(parts(scenario.measure, ";")),
    ...(over.length ? { over } : {}),
    ...(target?.trim() ? { target: typed(target.trim()) } : {}),
  };
}

function readStep(card) {
  const timing = valuesOf(one(".timing", card));
  const options = all("[data-action]", card).map((option) => {
    const [args, condition] = all("form", option).map(valuesOf);
    const { action, subject } = option.dataset;
    if (timing.each) delete args[subject];
    return { ...(action ? { action, args } : {}), ...condition };
  });
  if (options.length > 1) return { one_of: options, ...timing };
  delete timing.by;
  return { ...options[0], ...timing };
}

function readAxis({ vary, values, ...range }) {
  const listed = parts(values, ",").map(typed);
  return listed.length ? { vary: vary.trim(), values: listed } : { vary: vary.trim(), ...range };
}

/** The work on every tab. */
export function experiment() {
  const { dice, ...diceAsk } = valuesOf(one("#dice"));
  const { seen } = one("#sides").dataset;
  return { sides: all(".side").map(readSide), ask: keptAsk(), dice: dice.split("\n"), dice_ask: diceAsk, tab: mode(), seen };
}
