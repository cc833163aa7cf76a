// The GM's long lists, which narrow as she types, and offers that she can wave away.

import "./picture-field.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const waved = new Set();

/** A box with `data-filter` hides each `data-row` of its page or dialog that lacks one of its words. */
function filter(box) {
  const [words, within] = [folded(box.value).split(/\s+/), box.closest(".leaf, main")];
  const rows = [...within.querySelectorAll("[data-row]")];
  for (const row of rows) row.hidden = !words.every((word) => folded(row.dataset.row).includes(word));
  within.querySelector("[data-none]").hidden = !box.value || rows.some((row) => !row.hidden);
}

/** A `data-offer` stays away until it has something else to offer. */
function offers(away) {
  try {
    if (away) sessionStorage.waved = away;
    waved.add(sessionStorage.waved);
  } catch {
    waved.add(away); // storage is off, so it lasts as long as the page
  }
  for (const offer of document.querySelectorAll("[data-offer]")) offer.hidden = waved.has(offer.dataset.offer);
}

document.addEventListener("input", ({ target }) => target.matches("[data-filter]") && filter(target));
document.addEventListener("click", ({ target }) => target.closest("[data-wave]") && offers(target.closest("[data-offer]").dataset.offer));
document.addEventListener("drawn", () => {
  document.querySelectorAll("[data-filter]").forEach(filter);
  offers();
});
offers();
