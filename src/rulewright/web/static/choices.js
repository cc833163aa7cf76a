// Says under each option of a waiting choice where it leads.

import { load, post } from "./api.js";

const MOST_AT_ONCE = 4; // the GM may have a whole table choosing
const LONGEST_LEAD = 50; // a longer narration would be cut off before its result
const met = new WeakSet();

async function showLeads(form) {
  const turn = (form.asking = Symbol());
  const { briefly } = await load("./preview.js");
  const { options } = await post("/api", { op: "preview", request: JSON.parse(form.dataset.post).request });
  if (turn !== form.asking) return;
  for (const button of form.querySelectorAll("[data-with]")) {
    const { odds, narration } = options?.find(({ option }) => option === JSON.parse(button.dataset.with).choice) ?? {};
    const short = narration && narration.length <= LONGEST_LEAD;
    button.querySelector("small").textContent = odds && !short ? briefly(odds, JSON.parse(form.dataset.choice)) : (narration ?? "");
  }
}

document.addEventListener("drawn", () => {
  for (const form of [...document.querySelectorAll("[data-choice]")].slice(0, MOST_AT_ONCE)) {
    if (!met.has(form) && "mine" in form.dataset) form.closest(".request").scrollIntoView({ block: "nearest" });
    met.add(form);
    if ("leads" in form.dataset) showLeads(form);
  }
});
