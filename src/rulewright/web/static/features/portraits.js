// Takes in the picture chosen for a sheet, and makes it the portrait. table.js loads this when it is first needed.

import { upload } from "../api.js";
import { close, complain } from "../dialog.js";
import { caughtUp } from "../live.js";
import { send } from "../sending.js";

export async function setPortrait(input) {
  const words = input.previousElementSibling;
  const usual = words.textContent;
  words.textContent = "Taking it in…";
  input.disabled = true;
  let reply = await upload("/api/pictures", input.files[0]);
  if (!reply.error) reply = await send(input, { op: "portrait", sheet: input.dataset.portrait, prepared: input.dataset.prepared, picture: reply.picture });
  [words.textContent, input.disabled, input.value] = [usual, false, ""];
  if (reply.error) complain(reply.error.message);
  else if (input.dataset.prepared) caughtUp();
  else if (input.isConnected) close();
}
