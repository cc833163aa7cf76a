// Changes to a card's drafts, and renaming, which the server carries through every card and the question.

import { post } from "/static/api.js";
import { all } from "../page.js";
import { experiment, keepAsk, keptAsk } from "../reading.js";

let meanwhile = null; // the changes made while the server is renaming, to make again on what it sends back
let renaming = Promise.resolve();

export function change(side, how) {
  const drafts = JSON.parse(side.dataset.drafts);
  how(drafts);
  side.dataset.drafts = JSON.stringify(drafts);
  meanwhile?.push([side, how]);
}

/** Gives the names that she has typed. `then` is told of each card that changed, and whether the question did. */
export function rename(then) {
  renaming = renaming.then(async () => {
    const [sides, asked] = [all(".side"), experiment()];
    meanwhile = [];
    const reply = await post("/lab/rules/rename", asked);
    const since = meanwhile;
    meanwhile = null;
    if (reply.error || !sides[0].isConnected) return; // the names stay as typed, and go with the next
    const changed = sides.filter((side, at) => {
      const { mechanics = [], scratch = null } = reply.sides[at];
      Object.assign(side.dataset, { drafts: JSON.stringify(mechanics), scratch: JSON.stringify(scratch) });
      return side.dataset.drafts !== JSON.stringify(asked.sides[at].mechanics);
    });
    for (const [side, how] of since) change(side, how);
    const [was, now, renamed] = [asked.ask, keptAsk(), reply.ask ?? {}].map((ask) => JSON.stringify(ask));
    if (was === now) keepAsk(JSON.parse(renamed));
    await then(changed, was !== renamed);
  });
}

/** Leaving a name's box for a button starts a renaming, which that button must wait for. */
export const renamed = () => renaming;
