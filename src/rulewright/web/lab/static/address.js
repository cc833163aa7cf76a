// Keeps all the work in the page's address, so that a reload, Back or a bookmark loses nothing.

import { query } from "./page.js";
import { experiment } from "./reading.js";

const PAUSE_MS = 150; // Safari allows 100 changes of address in 10 seconds

let kept = null;
let waiting = false;

export async function keepInAddress() {
  const now = experiment();
  if (waiting || kept === JSON.stringify(now)) return;
  waiting = true;
  history.replaceState(null, "", `?${await query(now)}`);
  kept = JSON.stringify(now);
  setTimeout(() => ((waiting = false), keepInAddress()), PAUSE_MS);
}
