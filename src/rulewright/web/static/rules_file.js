// Loading a house-rule file at the table: the GM sees what it changes, and then puts it in force.

import { upload } from "./api.js";
import { close, complain, dialog, show } from "./dialog.js";
import { parse } from "./dom.js";

/** The server gives a preview until it is told that she has seen one of the rules now in force. */
async function send(file, seen = "") {
  const reply = await upload("/api/import/rules", file, { seen });
  if (reply.error) return complain(reply.error.message);
  if (!reply.html) return close();
  show(parse(reply.html));
  const agree = dialog.querySelector("[data-seen]");
  agree.addEventListener("click", () => send(file, agree.dataset.seen));
}

document.addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-rules-file]") || !target.files.length) return;
  await send(target.files[0]);
  target.value = "";
});
