// The cards of rules: reading them, and their buttons.

import { valuesOf } from "/static/values.js";
import { UNREACHABLE, all, one, query, toast } from "./page.js";

export const readSide = (side) => ({
  rules: one("[data-rules]", side).value,
  label: one("[data-label]", side).value,
  options: valuesOf(one("form", side)),
});

/** Marks the options that differ from the game's own. */
export function markChanges() {
  for (const side of all(".side")) {
    const changed = valuesOf(one("form", side));
    for (const field of all(".options > .field", side)) field.classList.toggle("changed", field.dataset.name in changed);
    one("summary h2", side).textContent = one("[data-label]", side).value || one("[data-rules]", side).value;
  }
}

export const sideButtons = {
  async save(button) {
    const address = `/lab/rules.toml?${query({ sides: [readSide(button.closest(".side"))] })}`;
    const reply = await fetch(address);
    reply.ok ? location.assign(address) : toast((await reply.json()).error.message);
  },
  async apply(button) {
    const { rules, label, options } = readSide(button.closest(".side"));
    const body = JSON.stringify({ op: "options", rules, options, name: label });
    const reply = await fetch("/api", { method: "POST", headers: { Prefer: "errors-in-body" }, body })
      .then((response) => response.json())
      .catch(() => ({ error: { message: UNREACHABLE } }));
    toast(reply.error?.message ?? `${button.title}: ${reply.narration} You can undo it at the table.`);
  },
};
