// Turns a form into a request, and sends a request exactly once.

import { load, newKey, post } from "./api.js";
import { close, dialog } from "./dialog.js";
import { valuesOf } from "./values.js";

function idFrom(name, form) {
  const taken = [...JSON.parse(form.dataset.taken), "outcome"];
  const words = (name ?? "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const stem = [...(words?.join("_") ?? "someone")].slice(0, 50).join("");
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}_${number}`;
  return id;
}

/** The request in a form's `data-post`, with the form's values put where `data-into` says. */
export function requestOf(form) {
  const { into, who, newId, newSheet } = form.dataset;
  const [request, values] = [JSON.parse(form.dataset.post), valuesOf(form)];
  if (newSheet) return { ...request, sheets: { [idFrom(values.name, form)]: { kind: newSheet, ...values } } };
  if (newId) values[newId] = idFrom(values.name, form);
  if (who) {
    const chosen = values[who];
    delete values[who];
    chosen.length === 1 ? (values[who] = chosen[0]) : (request.each = chosen);
  }
  const place = (into?.split(" ") ?? []).reduce((outer, name) => (outer[name] ??= {}), request);
  Object.assign(place, values);
  return request;
}

/** The same, with the form's switches and whatever its button adds. A request for a roll takes only some switches. */
export function wholeRequest(form, button) {
  const [own, added] = [requestOf(form), JSON.parse(button?.dataset.with ?? "{}")];
  const request = { ...own, ...added, ...(added.args && { args: { ...own.args, ...added.args } }) };
  const asking = request.op === "ask";
  for (const input of form.querySelectorAll("[data-extra]:not([hidden])")) {
    const [name, value] = [input.dataset.extra, { checkbox: input.checked, number: Number(input.value) }[input.type] ?? input.value];
    const wanted = name === "secret" || asking === (name === "prompt");
    if (wanted && (value || input.defaultChecked)) request[name] = value;
  }
  if (!asking && form.querySelector("[data-real-dice]")?.checked) request.dice = [];
  return request;
}

// Until a reply comes, the same request from the same place keeps its key, so trying again can't roll again.
const unanswered = new WeakMap();

async function once(origin, request) {
  const moment = origin instanceof HTMLFormElement ? "" : document.getElementById("page").dataset.last;
  const [text, earlier] = [moment + JSON.stringify(request), unanswered.get(origin)];
  const key = earlier?.text === text ? earlier.key : newKey();
  unanswered.set(origin, { text, key });
  const reply = await post("/api", { ...request, key, brief: true });
  if (reply.error?.code !== "offline") unanswered.delete(origin);
  return reply;
}

/** Send a request, and again with whatever it asks for. Gives the reply, or null if that was given up. */
export async function send(origin, request) {
  if (origin.dataset.url) return post(origin.dataset.url, request);
  let reply = await once(origin, request);
  let asked = false;
  for (;;) {
    const need = reply.error;
    if (need?.code === "need_dice") {
      const { enter } = await load("./keypad.js");
      let dice, problem;
      do {
        const more = await enter(need, problem);
        if (!more) return null;
        dice = [...request.dice, ...more];
        reply = await once(origin, { ...request, dice });
        problem = reply.error && !reply.error.code.startsWith("need_") && reply.error.message;
      } while (problem && dialog.open);
      request = { ...request, dice };
    } else if (reply.plan || need?.code === "need_choice") {
      const { agreeTo, choose } = await load("./second-thoughts.js");
      const answer = await (need ? choose(need) : agreeTo(reply.plan, request.op));
      if (answer === undefined || (!need && !answer)) {
        close();
        return null;
      }
      request = need ? { ...request, choices: [...(request.choices ?? []), answer] } : { ...request, plan: reply.plan.id };
      reply = await once(origin, request);
      asked = true;
    } else {
      if (asked) close();
      return reply;
    }
  }
}
