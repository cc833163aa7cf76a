// Reads the controls of templates/controls.html as JSON values, and works their buttons.

const FIELD = "[data-kind]";
const [SEMICOLON, COMMA] = [/;(?![^(]*\))/, /,(?![^(]*\))/];

/** The controls directly inside a form, a group or a list. */
export const fieldsIn = (holder) =>
  [...holder.querySelectorAll(FIELD)].filter((field) => field.parentElement.closest(`${FIELD}, form`) === holder);

const entry = (field) => field.querySelector("input, textarea, select");
const ticked = (field) => [...field.querySelectorAll(":checked")].map((input) => JSON.parse(input.value));
const filled = (value) => value !== null && value !== "";

/** A number, or dice where they are welcome. Anything else stays as it was typed, for the error to quote. */
function numberIn(input) {
  const text = input.value.trim().replace(/[−–]/g, "-");
  const plain = "whole" in input.dataset ? text : text.replace(",", ".");
  if (/^[-+]?\s*(\d+\.?\d*|\.\d+)$/.test(plain)) return Number(plain.replace(/\s/g, ""));
  if ("dice" in input.dataset && /(^|[^a-z])d[\d%f({]/i.test(text)) return { roll: text };
  return text || null;
}

/** "Brave, Fast" typed in one box is two items. As in the terminal, semicolons outrank commas, and brackets keep theirs. */
function itemsIn(field) {
  const value = read(field);
  if (field.dataset.kind !== "text" || value === entry(field).defaultValue) return [value];
  return value.split(SEMICOLON.test(value) ? SEMICOLON : COMMA).map((item) => item.trim());
}

const readers = {
  flag: (field) => entry(field).checked,
  number: (field) => numberIn(entry(field)),
  text: (field) => entry(field).value,
  long: (field) => entry(field).value,
  select: (field) => JSON.parse(entry(field).value),
  one: (field) => ticked(field)[0] ?? null,
  many: ticked,
  list: (field) => fieldsIn(field).flatMap(itemsIn).filter(filled),
  table: (field) =>
    Object.fromEntries(fieldsIn(field).map((it) => [it.parentElement.querySelector("[data-key]").value, read(it)])),
  group: (field) =>
    Object.fromEntries(
      fieldsIn(field)
        .filter((it) => read(it) !== null || it.dataset.ifBlank)
        .map((it) => [it.dataset.name, read(it) ?? JSON.parse(it.dataset.ifBlank)]),
    ),
  json(field) {
    try {
      return JSON.parse(entry(field).value || "null");
    } catch {
      return entry(field).value;
    }
  },
};

export const read = (field) => readers[field.dataset.kind](field);

const empty = (value) => !filled(value) || value === false || (value.trim?.() ?? value).length === 0;

/** A form's values by name, without those that needn't be sent. */
export function valuesOf(form) {
  const values = {};
  for (const field of fieldsIn(form)) {
    const value = read(field);
    const { name, unsent } = field.dataset;
    const same = unsent && (JSON.stringify(value) === JSON.stringify(JSON.parse(unsent)) || (unsent === "null" && empty(value)));
    if (same) continue;
    // The rules add a table's rows to those in force, so a row that has gone must be sent as null.
    const removed = "removals" in form.dataset && field.dataset.kind === "table" ? Object.keys(JSON.parse(unsent)) : [];
    values[name] = removed.length ? { ...Object.fromEntries(removed.map((key) => [key, null])), ...value } : value;
  }
  return values;
}

/** The first control that must be filled in and isn't. */
export function unfilled(form, except) {
  const needed = (it) => it !== except && it.dataset.required && !["flag", "list", "long"].includes(it.dataset.kind);
  return fieldsIn(form).find((it) => needed(it) && empty(read(it)));
}

const changed = (element) => element.dispatchEvent(new Event("change", { bubbles: true }));

function step(input, by) {
  const now = numberIn(input);
  input.value = Math.min(input.max, Math.max(input.min, (typeof now === "number" ? now : 0) + by));
  changed(input);
}

document.addEventListener("keydown", (event) => {
  const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!by || !event.target.matches(".stepper input")) return;
  event.preventDefault();
  step(event.target, by);
});

export const controlButtons = {
  step: (button) => step(entry(button.closest(FIELD)), Number(button.value)),
  number(button) {
    const input = entry(button.closest(FIELD));
    input.value = button.value;
    changed(input);
  },
  everyone(button) {
    const boxes = [...button.closest(FIELD).querySelectorAll("input")];
    const everyone = new Set(JSON.parse(button.value));
    const included = (box) => everyone.has(JSON.parse(box.value));
    const all = boxes.filter(included).every((box) => box.checked);
    for (const box of boxes) box.checked = !all && included(box);
    changed(boxes[0]);
  },
  addItem(button) {
    const [items, template] = ["div", "template"].map((tag) => button.parentElement.querySelector(`:scope > ${tag}`));
    items.append(template.content.cloneNode(true));
    entry(items.lastElementChild).focus();
  },
  removeItem(button) {
    const field = button.parentElement.closest(FIELD);
    button.parentElement.remove();
    field.querySelector(":scope > button").focus();
    changed(field);
  },
};
