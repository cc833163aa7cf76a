// Keeps all the work in the page's address, so that a reload, Back or a bookmark loses nothing.

import { query } from "./page.js";
import { experiment } from "./reading.js";

const PAUSE_MS = 150; // Safari allows 100 changes of address in 10 seconds

let kept = null;
let waiting = false;

/** Whether there has been a change that the address doesn't hold yet. */
export const isBehind = () => kept !== JSON.stringify(experiment());

export async function keepInAddress() {
  if (waiting || !isBehind()) return;
  waiting = true;
  const now = experiment();
  history.replaceState(null, "", `?${await query(now)}`);
  kept = JSON.stringify(now);
  setTimeout(() => ((waiting = false), keepInAddress()), PAUSE_MS);
}
