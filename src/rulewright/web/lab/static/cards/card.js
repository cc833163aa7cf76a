// One card of rules as data: see lab/cards/card.py.

import { valuesOf } from "/static/values.js";
import { one } from "../page.js";

export const readSide = (side) => ({
  rules: one("[data-rules]", side).value,
  label: one("[data-label]", side).value,
  options: { ...JSON.parse(side.dataset.aside), ...valuesOf(one("[data-options]", side)) },
  mechanics: JSON.parse(side.dataset.drafts),
  scratch: JSON.parse(side.dataset.scratch),
  ...JSON.parse(side.dataset.file),
});

export function showCardProblem(side, error) {
  one("[data-card-problem]", side).textContent = error?.message ?? "";
}
