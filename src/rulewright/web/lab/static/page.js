// What the lab's scripts share.

export const UNREACHABLE = "Can't reach Rulewright. Is it still running?";

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export const query = (value) => `q=${encodeURIComponent(JSON.stringify(value))}`;

let toastTimer;
export function toast(text) {
  one("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (one("#toast").textContent = ""), 6000);
}
