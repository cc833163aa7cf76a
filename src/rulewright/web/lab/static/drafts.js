// Keeps work in this browser when something else takes its place: each game's last page, and questions that she built.

import { all, one } from "./page.js";

const MOST_DRAFTS = 20;

const game = () => one("#question").dataset.game;
const drafts = () => JSON.parse(localStorage.getItem(`lab drafts ${game()}`) ?? "[]");
const store = (list) => localStorage.setItem(`lab drafts ${game()}`, JSON.stringify(list.slice(0, MOST_DRAFTS)));

export function changeGame(name) {
  sessionStorage.setItem(`lab page ${game()}`, location.search);
  location.assign(`/lab${sessionStorage.getItem(`lab page ${name}`) ?? `?rules=${encodeURIComponent(name)}`}`);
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
