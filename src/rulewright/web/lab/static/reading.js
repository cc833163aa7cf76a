// Reads the lab's forms as an experiment: see lab/experiment.py.

import { valuesOf } from "/static/values.js";
import { all, one } from "./page.js";
import { readSide } from "./sides.js";

const parts = (text, separator) => (text ?? "").split(separator).map((part) => part.trim()).filter(Boolean);

/** The question as its forms now have it. */
export function readAsk() {
  const sheets = all("[data-sheet]").map((form) => [form.dataset.sheet, { kind: form.dataset.of, ...valuesOf(form) }]);
  const steps = all("[data-step]").map((card) => {
    const [args, timing] = all("form", card).map(valuesOf);
    return { action: card.dataset.step, args, ...timing };
  });
  const scenario = valuesOf(one("#scenario"));
  const measures = parts(scenario.measure, ";");
  const over = all(".axis").map(valuesOf).filter((axis) => axis.vary);
  return {
    sheets: Object.fromEntries(sheets),
    steps,
    ...scenario,
    measure: measures.length > 1 ? measures : measures[0],
    ...(over.length ? { over } : {}),
  };
}

export const mode = () => one("#modes :checked").value;

/** The question is kept as it came until its forms are touched, so that a standard one keeps its title. */
export const question = () => ({ sides: all(".side").map(readSide), ask: JSON.parse(one("#question").dataset.ask) });

export function experiment() {
  if (mode() !== "dice") return question();
  const { dice, ...ask } = valuesOf(one("#dice"));
  return { ...question(), ask, dice: parts(dice, "\n") };
}
