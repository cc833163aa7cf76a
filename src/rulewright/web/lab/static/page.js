// What the lab's scripts share.

export const UNREACHABLE = "Can't reach Rulewright. Is it still running?";

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const MAX_PLAIN = 2000;

/** An experiment as an address's query, compressed if it is long: see lab/experiment.py. */
export async function query(experiment) {
  const text = JSON.stringify(experiment);
  if (text.length <= MAX_PLAIN) return `q=${encodeURIComponent(text)}`;
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  return `z=${encodeURIComponent(btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("")))}`;
}

let toastTimer;
export function toast(text) {
  one("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (one("#toast").textContent = ""), 6000);
}
