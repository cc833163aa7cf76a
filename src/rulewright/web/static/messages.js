// The server's errors name inputs as the protocol does. A form says them as it labels them.

import { fieldsIn } from "./values.js";

const PATH = /^([\p{L}\w]+(?:\.[^.#:]+?| #\d+)*)(:| (?:must|can't|is) )/u;
const NO_LIMIT = "1,000,000,000";

/** "hazards.trample.difficulty" is "Hazards, trample, Difficulty". Steps before the form's own fields are dropped. */
function labelOf(path, form) {
  const labels = [];
  let holder = form;
  for (const step of path.split(/\.| (?=#)/)) {
    const fields = holder ? fieldsIn(holder) : [];
    const key = (field) => field.closest(".item")?.querySelector("[data-key]")?.value;
    const row = holder?.dataset.kind === "table";
    const found = step[0] === "#" ? fields[step.slice(1) - 1] : fields.find((it) => (row ? key(it) : it.dataset.name) === step);
    if (!found && !labels.length) continue;
    labels.push(found && !row && step[0] !== "#" ? (found.dataset.title ?? found.dataset.required) : step.replace("#", "number "));
    holder = found;
  }
  return labels.join(", ");
}

export function inScreenWords(message, form) {
  if (!form) return message;
  const titles = new Map(fieldsIn(form).map(({ dataset }) => [dataset.name, dataset.title]));
  return message
    .replace(PATH, (whole, path, rest) => (labelOf(path, form) || path) + rest)
    .replace(/`(\w+)`|\b([a-z]+(?:_[a-z]+)+)\b/g, (word, quoted, joined) => titles.get(quoted ?? joined) ?? word)
    .replace(/, not null\./, ".")
    .replace(` from -${NO_LIMIT} to ${NO_LIMIT}`, "")
    .replace(new RegExp(` from (\\S+) to ${NO_LIMIT}`), ", $1 or more");
}
