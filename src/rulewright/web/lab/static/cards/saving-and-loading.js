// The cards of rules: saving, loading, removing, and putting one in force.

import { post, upload } from "/static/api.js";
import { element } from "/static/dom.js";
import { valuesOf } from "/static/values.js";
import { goToGame, keepForCampaign } from "../unsaved-work.js";
import { all, one, toast } from "../page.js";
import { readSide, showCardProblem } from "./card.js";
import { mechanicButtons } from "./mechanics.js";
import { change } from "./naming.js";
import { scratchButtons } from "./scratch.js";

const rulesOf = ({ options, mechanics }) => JSON.stringify([options, mechanics]);

/** Whether a card holds changes that no other card has. */
function holdsWork(side) {
  const own = rulesOf(readSide(side));
  return own !== "[{},[]]" && !all(".side").some((other) => other !== side && rulesOf(readSide(other)) === own);
}

/** Marks the options that differ from the game's own. */
export function markChanges() {
  for (const side of all(".side")) {
    const changed = valuesOf(one("[data-options]", side));
    for (const field of all(".options > .field", side)) field.classList.toggle("changed", field.dataset.name in changed);
    one("summary h2", side).textContent = one("[data-label]", side).value || one("[data-rules]", side).value;
  }
}

/** Shows what a change of rules would do to the campaign, and gives the GM's answer. */
function agrees({ preview: { title, changes }, moved_on }) {
  const dialog = one("#agreeing");
  one("h2", dialog).textContent = `Change the rules of ${title}?`;
  one(".warning", dialog).hidden = !moved_on;
  one("dl", dialog).replaceChildren(...changes.flatMap(([what, how]) => [element("dt", what), element("dd", how, "lines")]));
  dialog.returnValue = "";
  dialog.onclick = ({ target }) => "agree" in target.dataset && dialog.close(target.dataset.agree);
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** Once one card is in force, no other is what the table plays. */
function renameOldRules(inForce) {
  for (const name of all(".side [data-label]")) {
    if (name.value === "At the table" && !inForce.contains(name)) name.value = "Before";
  }
  document.dispatchEvent(new Event("lab:ask"));
}

/** From now on, a new name must remember the old one, so that sheets keep their values. */
function noteKept(side) {
  change(side, (drafts) => drafts.forEach((draft) => (draft.kept = true)));
  document.dispatchEvent(new Event("lab:keep"));
}

const redrawWith = (sides) => document.dispatchEvent(new CustomEvent("lab:sides", { detail: sides }));

export const sideButtons = {
  ...mechanicButtons,
  ...scratchButtons,
  async save(button) {
    const side = button.closest(".side");
    const reply = await post("/lab/rules/save", { card: readSide(side) });
    showCardProblem(side, reply.error);
    if (reply.error) return;
    const href = URL.createObjectURL(new Blob([reply.text], { type: "application/toml" }));
    Object.assign(element("a"), { href, download: reply.name }).click();
    noteKept(side);
    toast(`Saved as ${reply.name}.`);
  },
  async startCampaign(button) {
    const side = button.closest(".side");
    if (!confirm(`Start a new campaign with these rules? The table will leave ${button.value}, which stays under Campaigns.`)) return;
    button.disabled = true;
    const reply = await post("/lab/rules/start", { card: readSide(side) });
    button.disabled = false;
    showCardProblem(side, reply.error);
    if (reply.error) return;
    Object.assign(one("#sides").dataset, reply);
    noteKept(side);
    keepForCampaign();
    location.assign("/");
  },
  async apply(button) {
    const side = button.closest(".side");
    const { campaign, seen } = one("#sides").dataset;
    const request = { card: readSide(side), campaign, seen };
    button.disabled = true;
    let reply = await post("/lab/rules/play", request);
    while (reply.preview && (await agrees(reply))) {
      reply = await post("/lab/rules/play", { ...request, seen: reply.preview.seen, agreed: true });
    }
    button.disabled = false;
    showCardProblem(side, reply.error);
    if (reply.said) toast(reply.said);
    if (!reply.in_force) return;
    noteKept(side);
    one("#sides").dataset.seen = reply.in_force;
    one("#sides > .warning")?.remove();
    renameOldRules(side);
  },
  removeSide(button) {
    const side = button.closest(".side");
    if (holdsWork(side) && !confirm(`Remove “${one("summary h2", side).textContent}”, with its changes?`)) return;
    redrawWith(all(".side").filter((each) => each !== side).map(readSide));
  },
};

// A file becomes a card of its own, so that it replaces nothing.
document.addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-load]") || !target.files.length) return;
  const reply = await upload("/lab/rules/load", target.files[0], { beside: one("#question").dataset.game });
  target.value = "";
  one("#load-problem").textContent = reply.error?.message ?? "";
  if (reply.alone) goToGame(reply.card.rules, reply.alone);
  else if (reply.card) redrawWith([...all(".side").map(readSide), reply.card]);
});
