// Requests to the server. A refusal is a reply with an `error`, and so is a server that can't be reached.

const HEADERS = { Prefer: "errors-in-body" };
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g; // in a name, they could reverse the sentence around it
const TRIES = 3;
const PATIENCE = 10_000;
const UNREACHABLE = { error: { code: "offline", message: "The table can't be reached. Try again: it won't happen twice." } };

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Plain HTTP on a home network has no crypto.randomUUID.
export const newKey = () => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(12))));

/** A module that most pages never need. A browser remembers a failed import, so each new try has another address. */
export const load = (name, tries = 0) =>
  import(tries ? `${name}?${tries}` : name).catch(() => pause(1000).then(() => load(name, tries + 1)));

async function ask(url, options, patience = PATIENCE) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const reply = await fetch(url, { headers: HEADERS, signal: stop.signal, ...options });
    const text = (await reply.text()).replace(DIRECTION_CONTROLS, "");
    return reply.headers.get("content-type").includes("json") ? JSON.parse(text) : { html: text };
  } catch {
    return UNREACHABLE;
  } finally {
    clearTimeout(timer);
  }
}

export const get = (url, options) => ask(url, options);

export const upload = (url, file, more = {}) =>
  ask(`${url}?${new URLSearchParams({ name: file.name, ...more })}`, { method: "POST", body: file }, 30 * PATIENCE);

/** A request with a `key` is safe to send again, so it is retried. */
export async function post(url, request) {
  for (let tried = 1; ; tried++) {
    const reply = await ask(url, { method: "POST", body: JSON.stringify(request) });
    if (reply !== UNREACHABLE || !request.key || tried === TRIES) return reply;
    await pause(400 * tried);
  }
}
