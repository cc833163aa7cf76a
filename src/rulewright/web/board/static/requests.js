// Sends what is done on the board, and says how it went.

import { complain } from "../../static/dialog.js";
import { caughtUp } from "../../static/live.js";
import { send } from "../../static/sending.js";
import { part, say } from "./state.js";

export const address = (path, query) => {
  const given = Object.entries(query).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]))}`;
};

/** Gives whether it was taken. */
export async function request(asked) {
  const reply = await send(part("view"), asked);
  await caughtUp(reply?.event?.id);
  if (reply?.error) complain(reply.error.message);
  else if (reply) say(reply.waiting ? "That is waiting to be approved or answered." : reply.narration);
  return Boolean(reply && !reply.error);
}
