// Keeps work in this browser when something else takes its place: each game's last page, and questions that she built.

import { all, one, query } from "./page.js";
import { experiment } from "./reading.js";

const MOST_DRAFTS = 20;
const LEFT_AT = "lab left at";

const game = () => one("#question").dataset.game;
const drafts = () => JSON.parse(localStorage.getItem(`lab drafts ${game()}`) ?? "[]");
const store = (list) => localStorage.setItem(`lab drafts ${game()}`, JSON.stringify(list.slice(0, MOST_DRAFTS)));

const campaign = () => one("#sides").dataset.campaign;
const pageKey = (name) => `lab page ${campaign()} ${name}`;
const lastGameKey = () => `lab game ${campaign()}`;

let touched = false;
for (const type of ["input", "click"]) document.addEventListener(type, ({ target }) => (touched ||= Boolean(target.closest("main"))), true);

/** A page that she has only looked at is not kept, so that the next visit starts from the table's rules. */
function keepPage() {
  if (!touched) return;
  sessionStorage.setItem(LEFT_AT, location.search);
  sessionStorage.setItem(pageKey(game()), JSON.stringify(experiment()));
  sessionStorage.setItem(lastGameKey(), game());
}
addEventListener("pagehide", keepPage);

async function addressOf(name) {
  const kept = sessionStorage.getItem(pageKey(name));
  return kept && `/lab?${await query(JSON.parse(kept))}`;
}

export async function changeGame(name) {
  location.assign((await addressOf(name)) ?? `/lab?rules=${encodeURIComponent(name)}`);
}

/** The work in hand goes along to a campaign that has just been started from it. */
export function keepForCampaign() {
  touched = true;
  keepPage();
}

/** Opens a game of her own, on a page of its own: a new one, or else that of an experiment. */
export async function goToGame(name, alone) {
  keepPage();
  const { label, mechanics } = JSON.parse(sessionStorage.getItem(pageKey(name)))?.sides.at(-1) ?? {};
  if (mechanics?.length && !confirm(`Leave “${label}” for another game? Your browser's Back button returns to it.`)) return;
  location.assign(`/lab?${alone ? await query(alone) : "new"}`);
}

/**
 * Goes back to the work in hand, and gives whether there was any. A bare /lab, as the table's menu links to it, lacks all
 * of it. After a reload or Back, the address may lack the last few letters.
 */
export async function resume() {
  const leftAt = sessionStorage.getItem(LEFT_AT);
  sessionStorage.removeItem(LEFT_AT);
  const isReload = leftAt && performance.getEntriesByType("navigation")[0]?.type === "reload";
  const mayLackWork = !location.search || location.search === leftAt || isReload;
  const address = mayLackWork && (await addressOf(sessionStorage.getItem(lastGameKey())));
  if (!address || new URL(address, location).search === location.search) return false;
  location.replace(address);
  return true;
}

export function startAfresh() {
  if (!confirm("Start afresh? The cards and the question on this page will go.")) return;
  touched = false;
  sessionStorage.removeItem(LEFT_AT);
  sessionStorage.removeItem(pageKey(game()));
  location.assign(`/lab?rules=${encodeURIComponent(game())}`);
}

/** Puts a question that is not from the gallery under "Your own questions". */
export function keepDraft(ask) {
  const value = JSON.stringify(ask);
  const standard = one("#standard [aria-current]");
  if (!standard && ask.steps?.length) store([value, ...drafts().filter((each) => each !== value)]);
}

export function forgetDraft(button) {
  store(drafts().filter((each) => each !== button.previousElementSibling.value));
  showDrafts();
}

export function showDrafts() {
  const items = drafts().map((value) => {
    const item = one("#draft").content.firstElementChild.cloneNode(true);
    const [pick, forget] = all("button", item);
    const { steps, measure } = JSON.parse(value);
    const actions = steps.map((step) => (step.one_of ?? [step]).map((each) => each.action ?? "nothing").join(" or "));
    pick.value = value;
    pick.textContent = [actions.join(", "), measure].filter(Boolean).join(": ");
    forget.ariaLabel = `Forget ${pick.textContent}`;
    return item;
  });
  one("#drafts ul").replaceChildren(...items);
  one("#drafts").hidden = !items.length;
}
