// The figure in hand: its rings, the foes that it can reach, and attacking one.

import { get } from "../../static/api.js";
import { open } from "../../static/dialog.js";
import { gap, inWords } from "./geometry.js";
import { address } from "./requests.js";
import { circle, label, shape } from "./shapes.js";
import { moves, part, say, tokens } from "./state.js";
import { describe } from "./tokens.js";

const SETTLING = 120; // several changes may come together

let [picked, foes, waiting, asking] = [null, { of: null }];

/** The one that was picked, or else the reader's own whose turn it is. */
export const inHand = () => (moves.has(picked) ? tokens.get(picked) : [...moves.keys()].map((id) => tokens.get(id)).find((it) => it.current));
export const isPicked = (token) => token.id === picked;
const foe = (token) => foes.of === inHand()?.id && foes.found.get(token.id);

export function pick(token) {
  picked = token?.id;
  redraw(0);
}

async function findFoes(token, options) {
  const reply = await get(address("/board/foes", { sheet: token.id }), options);
  return { of: token.id, found: new Map(Object.entries(reply.foes ?? {})) };
}

function drawFoes() {
  const marks = [...tokens.values()].filter((it) => foe(it)?.in_range).map((it) => {
    const { chance } = foe(it);
    const plate = chance && label({ x: it.x, y: it.y - it.base / 2 }, chance, "chance-to-hurt", 16);
    return shape("g", { "data-foe": it.id }, circle(it, it.base / 2 + 0.1, "in-range"), plate);
  });
  part("foes").replaceChildren(...marks);
}

/** Until the server says who is in range now, nobody is marked. */
export function redraw(wait = SETTLING) {
  const token = inHand();
  const { left, running } = moves.get(token?.id) ?? {};
  const rings = [running > left && circle(token, running, "run"), left > 0 && circle(token, left, "walk")];
  part("rings").replaceChildren(...[...rings, token && isPicked(token) && circle(token, token.base / 2 + 0.24, "picked")].filter(Boolean));
  if (part("off")) part("off").hidden = !(token && isPicked(token));
  foes = { of: null };
  drawFoes();
  askAgain(wait);
}

/** Hanging up on an earlier question stops the server's work on it. */
export function askAgain(wait = SETTLING) {
  clearTimeout(waiting);
  asking?.abort();
  const [token, { signal }] = [inHand(), (asking = new AbortController())];
  if (!token) return;
  waiting = setTimeout(async () => {
    const found = await findFoes(token, { signal });
    if (signal.aborted) return;
    foes = found;
    drawFoes();
  }, wait);
}

/** A token in words, and how it stands to the figure in hand. */
export function tell(token) {
  const [own, { in_range, chance } = {}] = [inHand(), foe(token) || undefined];
  const away = own && own.id !== token.id && `${inWords(gap(own, token))} from ${own.name}`;
  const reach = in_range && (chance ? `In range, with a ${chance} chance of hurting it` : "In range");
  return `${[describe(token), away, reach].filter(Boolean).join(". ")}.`;
}

/** Open the attack on a token, if that is what a tap on it means. The form of one out of range says how far it is. */
export async function attack(token) {
  const mine = moves.has(token.id);
  const own = inHand() ?? (!mine && moves.size === 1 && tokens.get([...moves.keys()][0]));
  if (!own || own.id === token.id) return false;
  const found = (foes.of === own.id ? foes : await findFoes(own)).found.get(token.id);
  if (!found || (mine && !found.in_range)) return false;
  say(tell(token));
  open(found.form);
  return true;
}
