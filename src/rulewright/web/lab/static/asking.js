// Keeps the answer in step with the forms: one question at a time, and always the latest.

import { morph, parse } from "/static/dom.js";
import { keepInAddress } from "./address.js";
import { UNREACHABLE, one } from "./page.js";
import { experiment } from "./reading.js";

const QUIET_MS = 400; // a question that is quicker than this shows no progress bar

let running = null;

export async function ask() {
  keepInAddress();
  if (running) {
    running.stale = true;
    if (running.long) running.control.abort();
    return;
  }
  const asked = experiment();
  const run = (running = { control: new AbortController() });
  showProgress({ stage: "Working out the odds" });
  one("#findings").ariaBusy = true;
  const timer = setTimeout(() => (one("#working").hidden = false), QUIET_MS);
  const reply = await answer(asked, run).catch((error) => ({
    error: { message: error.name === "AbortError" ? "Stopped." : UNREACHABLE, passing: true },
  }));
  clearTimeout(timer);
  running = null;
  if (run.stale) return ask();
  one("#working").hidden = true;
  one("#findings").ariaBusy = false;
  showTrouble(reply.error);
  if (reply.html) morph(one("#findings"), parse(reply.html));
}

export const stop = () => running?.control.abort();

export function showTrouble(error) {
  one("#trouble").hidden = !error;
  one("#trouble p").textContent = error?.message ?? "";
  one("#trouble p").classList.toggle("problem", error?.code !== "nothing_asked");
  one("#trouble button").hidden = !error?.passing;
  one("#findings").inert = Boolean(error);
}

async function answer(asked, run) {
  const reply = await fetch("/lab/answer", { method: "POST", body: JSON.stringify(asked), signal: run.control.signal });
  if (!reply.ok) return reply.json();
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  let last = null;
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data: "))) {
      last = JSON.parse(line.slice("data: ".length));
      if (!last.stage) continue;
      // Stopping costs a fresh worker, so a quick question is left to finish.
      run.long = !one("#working").hidden;
      if (run.long && run.stale) run.control.abort();
      showProgress(last);
    }
  }
  if (!last || last.stage) throw new Error("The answer was cut short.");
  return last;
}

function showProgress({ stage, share }) {
  one("#stage").textContent = `${stage}…`;
  share ? (one("#working progress").value = share) : one("#working progress").removeAttribute("value");
}
