// The GM's files: sheets, a campaign, or house rules, whose changes she sees before she puts them in force.

import { upload } from "../api.js";
import { close, complain, dialog, show } from "../dialog.js";
import { parse } from "../dom.js";

async function imported(input) {
  const reply = await upload(input.dataset.upload, input.files[0], { encoding: dialog.querySelector("#encoding")?.value ?? "" });
  input.value = "";
  for (const earlier of dialog.querySelectorAll(".problem, [data-report]")) earlier.replaceChildren();
  if (reply.error) return complain(reply.error.message);
  const report = dialog.querySelector("[data-report]");
  if (!report) return close();
  report.textContent = [`Sheets added: ${reply.sheets.length}.`, ...reply.warnings].join("\n");
  report.scrollIntoView({ block: "nearest" });
}

/** The server gives a preview until it is told that she has seen one of the rules now in force. */
async function loadRules(file, seen = "") {
  const reply = await upload("/api/import/rules", file, { seen });
  if (reply.error) return complain(reply.error.message);
  if (!reply.html) return close();
  show(parse(reply.html));
  const agree = dialog.querySelector("[data-seen]");
  agree.addEventListener("click", () => loadRules(file, agree.dataset.seen));
}

document.addEventListener("change", async ({ target }) => {
  if (!target.files?.length) return;
  if (target.dataset.upload) return imported(target);
  if (!target.matches("[data-rules-file]")) return;
  await loadRules(target.files[0]);
  target.value = "";
});
