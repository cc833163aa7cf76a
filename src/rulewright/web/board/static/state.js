// The board as the server last told it (see pieces.py), and the parts of the page that draw it.

import { hundredth } from "./geometry.js";

const root = document.getElementById("board");

export const part = (name) => root.querySelector(`#board-${name}`);
export const { reader, pictures } = root.dataset;

// The frame's own styles are loaded again whenever it moves in the page, which would show.
document.head.append(root.querySelector("link").cloneNode());

// A board that is put away and comes back has a new frame, but the one that these scripts work is still good.
document.addEventListener("drawn", () => root.isConnected || document.getElementById("board")?.replaceWith(root));

export const surface = {};
export const [tokens, moves, tray] = [new Map(), new Map(), new Map()];

/** Take in a message. Gives the ids of the tokens that it changed. */
export function apply(message) {
  Object.assign(surface, message.whole ? { width: null, height: null, picture: null } : {}, message.surface);
  const changed = new Set(message.whole ? tokens.keys() : []);
  for (const [name, held] of Object.entries({ tokens, moves, tray })) {
    if (message.whole) held.clear();
    for (const [id, value] of Object.entries(message[name] ?? {})) {
      value ? held.set(id, { ...value, id }) : held.delete(id);
      if (held === tokens) changed.add(id);
    }
  }
  return changed;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const onBoard = ({ x, y }) => ({ x: hundredth(clamp(x, 0, surface.width)), y: hundredth(clamp(y, 0, surface.height)) });

/** The token on a point, or else the nearest within so many inches. One that is down lies under the others. */
export function tokenAt({ x, y }, slack = 0) {
  let [found, least] = [undefined, slack];
  for (const token of tokens.values()) {
    const outside = Math.hypot(token.x - x, token.y - y) - token.base / 2;
    const rank = outside > 0 ? outside : token.face.down ? 0 : -1 / token.base;
    if (rank <= least) [found, least] = [token, rank];
  }
  return found;
}

/** Whether what is done with a token or a sheet in the tray must be kept from the players. */
export const inSecret = (it) => Boolean(part("secret")?.checked || it?.secret);

export function say(text, refusal = false) {
  part("status").textContent = text;
  part("status").classList.toggle("refusal", refusal);
}
