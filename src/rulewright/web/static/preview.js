// Shows what a form would do before it is sent: the exact chances, the points left, or why it can't be done.

import { post } from "./api.js";
import { element } from "./dom.js";
import { inScreenWords } from "./messages.js";
import { requestOf } from "./sending.js";
import { unfilled } from "./values.js";

const MAX_CHANCES = 6;
const touched = new WeakSet();
let latest;

function share(fraction) {
  const [top, bottom = 1n] = fraction.split("/").map(BigInt);
  return Number((top * 1_000_000n) / bottom) / 1_000_000;
}

/** As the server's `percent` rounds: a tie goes to the even number, so a chance and its opposite add up to 100. */
function percent(fraction) {
  const [top, bottom = 1n] = fraction.split("/").map(BigInt);
  const [whole, twiceLeft] = [(top * 100n) / bottom, ((top * 100n) % bottom) * 2n];
  const rounded = Number(whole) + Number(twiceLeft + (whole % 2n) > bottom);
  if (rounded === 0 && fraction !== "0") return "<1%";
  return rounded === 100 && fraction !== "1" ? ">99%" : `${rounded}%`;
}

function chance(label, fraction) {
  const drawn = element("div", "", "chance");
  const exact = fraction.includes("/") && fraction.length < 12 ? fraction : "";
  const bar = Object.assign(element("progress"), { value: share(fraction), ariaHidden: "true" });
  if (typeof label === "number") drawn.append(element("b", label), bar, element("span", percent(fraction)), element("small", exact));
  else drawn.append(element("b", percent(fraction)), bar, element("small", exact ? `${label} · ${exact}` : label));
  return drawn;
}

const nounOf = (measure) => measure.split(".").pop().replaceAll("_", " ");
const wordFor = (value, noun, labels) =>
  typeof value === "string" ? (labels[value] ?? value).toLowerCase() : value ? noun : `not ${noun}`;
const told = (reveals) => (reveals?.length ? `This needs a secret to come out. ${reveals.join(". ")}.` : "");

function inOrder(distribution, labels) {
  const words = Object.keys(labels);
  return [...distribution].sort(([one], [other]) => words.indexOf(one) - words.indexOf(other)).slice(0, MAX_CHANCES);
}

/** Words come with the game's labels, in its order. Numbers go in one row, or if too many, are summed up. */
function chances({ distribution, mean, measure }, labels) {
  const noun = nounOf(measure);
  if (typeof distribution[0][0] !== "number") {
    return inOrder(distribution, labels).map(([value, fraction]) => chance(wordFor(value, noun, labels), fraction));
  }
  if (distribution.length <= MAX_CHANCES || !mean) {
    const row = element("div", "", "spread");
    row.append(...distribution.slice(0, MAX_CHANCES).map(([value, fraction]) => chance(value, fraction)));
    return [element("span", noun, "label"), row];
  }
  const [likeliest, fraction] = distribution.reduce((best, it) => (share(it[1]) > share(best[1]) ? it : best));
  const average = element("div", "", "chance");
  average.append(element("b", share(mean).toFixed(1)), element("small", `${noun} on average`));
  return [average, chance(`${likeliest} ${noun}, the likeliest`, fraction)];
}

/** The same in a few words: "75% success, 25% failure", or "total 1 to 6, 3.5 on average". */
export function briefly({ distribution, mean, measure }, labels) {
  const noun = nounOf(measure);
  if (typeof distribution[0][0] !== "number") {
    return inOrder(distribution, labels).map(([value, fraction]) => `${percent(fraction)} ${wordFor(value, noun, labels)}`).join(", ");
  }
  if (distribution.length === 1) return `${noun} ${distribution[0][0]}`;
  return `${noun} ${distribution[0][0]} to ${distribution.at(-1)[0]}${mean ? `, ${share(mean).toFixed(1)} on average` : ""}`;
}

/** `edited` is false until someone has touched the form, and till then what it lacks is no mistake. */
export async function preview(form, edited = false) {
  const turn = (latest = Symbol());
  if (edited) touched.add(form);
  const { action, args, request, each, area } = requestOf(form);
  const unnamed = form.dataset.newId && form.querySelector("[data-name=name]");
  if (unnamed) args.name ||= "Your character";
  const missing = unfilled(form, unnamed);
  const secret = form.querySelector("[data-extra=secret]")?.checked;
  const reply = missing ? {} : await post("/api", { op: "preview", action, args, request, each, area, secret });
  if (turn !== latest) return;

  const { error, odds, roll } = reply;
  const place = form.querySelector(".chances");
  const say = (text, style) => text && place.append(element("p", text, style));
  place.replaceChildren(...(odds ? chances(odds, JSON.parse(form.dataset.preview)) : []));
  if (place.matches(".expected")) say(missing ? `Still to choose: ${missing.dataset.required}.` : (each || area) && "Each rolls separately.", "soft");
  say(error && inScreenWords(error.message, form), error?.code === "invalid" && !touched.has(form) ? "soft" : "refusal");
  say(reply.notices?.join(" ") || reply.narration);
  say(roll && (request || !odds) && `${roll.label} · ${roll.instruction}`, "soft");
  say(reply.request && !request && (reply.by_gm ? "This answers the GM's request, on her terms." : "This answers the roll that is waiting for you."), "soft");
  say(told(reply.reveals), "warning");
  say(reply.approval && "The GM will be asked to approve.");

  const button = form.querySelector("[data-label]");
  if (button && (roll || reply.narration)) {
    button.textContent = roll ? "Roll" : button.dataset.label;
    form.querySelector("[data-if-rolls]").hidden = !roll;
  }
}
