// Opens a handout on a phone when it arrives, once, and never over a dialog or while she is typing.

import { dialog, open } from "../dialog.js";

const key = `handouts ${document.getElementById("page").dataset.table}`;
let read = [];
let opening = false;

function remembered(ids) {
  try {
    if (ids) localStorage[key] = JSON.stringify(ids);
    return JSON.parse(localStorage[key] ?? "[]");
  } catch {
    return (read = ids ?? read); // storage is off, so it lasts as long as the page
  }
}

async function showNew() {
  if (opening) return;
  const drawer = document.getElementById("drawer");
  const [held, old] = [JSON.parse(drawer?.dataset.handouts ?? "[]"), remembered()];
  const fresh = held.filter((id) => !old.includes(id));
  const typing = document.activeElement.matches("input:not([type])") && document.activeElement.value;
  drawer?.classList.toggle("unread", fresh.length > 0);
  if (old.some((id) => !held.includes(id))) remembered(old.filter((id) => held.includes(id)));
  if (!fresh.length || dialog.open || typing || document.hidden) return;
  opening = true;
  await open(`/dialog/handouts?only=${fresh.slice(-20).join()}`);
  opening = false;
}

document.addEventListener("opened", () => {
  const drawer = document.getElementById("drawer");
  if (!drawer || !dialog.querySelector("[data-drawer]")) return;
  remembered([...remembered(), ...JSON.parse(dialog.querySelector("[data-drawer]").dataset.drawer)]);
  drawer.classList.remove("unread");
});
document.addEventListener("drawn", showNew);
dialog.addEventListener("close", showNew);
showNew();
