// Moving a token, and bringing one from the tray. Each gives a gesture: see controls.js.

import { dialog, open } from "../../static/dialog.js";
import { bringIntoSight, inSight, scale } from "./camera.js";
import { gap, inWords, length, overlaps, towards } from "./geometry.js";
import { shareDrag, stopSharing } from "./ghosts.js";
import { address, request } from "./requests.js";
import { circle, group, label, line } from "./shapes.js";
import { inSecret, moves, onBoard, part, reader, tokens } from "./state.js";
import { disc } from "./tokens.js";

const SNAP_PIXELS = 10;

const standing = (except) => [...tokens.values()].filter((it) => it.id !== except.id && !it.face.down);

/** Just past a ring is on it, and on another's base is touching it. A ghost must not be seen to go round a secret. */
function settle(token, point, { left, running }) {
  let to = onBoard(point);
  const ring = [left, running].find((it) => it > 0 && length(token, to) > it && length(token, to) < it + SNAP_PIXELS / scale());
  if (ring) to = [ring, ring - 0.01].map((inches) => onBoard(towards(token, to, inches))).find((it) => length(token, it) <= ring) ?? to;
  const under = standing(token).find((it) => !it.secret && overlaps(to, to, token.base, it));
  return under ? onBoard(towards(under, length(under, to) ? to : token, (under.base + token.base) / 2 + 0.01)) : to;
}

/** The GM places what the rules would not move. A player's move is sent anyway, for the rules to say why not. */
function manner(inches, { left = Infinity, running = -1 }) {
  return inches <= left ? "move" : inches <= running ? "run" : reader === "gm" ? "place" : "too far";
}

async function decide(url) {
  await open(url);
  if (dialog.open) await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

export function moving(id) {
  function plan(point) {
    const [token, move] = [tokens.get(id), moves.get(id)];
    const to = settle(token, point, move);
    const how = manner(length(token, to), move);
    const swept = move.sweeps && how !== "place" ? standing(token).filter((it) => overlaps(token, to, token.base, it)) : [];
    return { token, move, to, how, swept, inches: length(token, to) };
  }

  return {
    token: id,
    aim(point) {
      const { token, to, how, swept, inches } = plan(point);
      const [style, top] = [how.replace(" ", "-"), { x: to.x, y: to.y - token.base / 2 }];
      part("sketch").replaceChildren(
        line(token, to, `path ${style}`),
        ...swept.map((it) => circle(it, it.base / 2 + 0.1, "caught")),
        group(to, "held", disc(token)),
        label(inSight(top), how === "move" ? `${inches} in` : `${inches} in · ${how}`, style, 34),
      );
      inSecret(token) ? stopSharing() : shareDrag(id, to);
      const beside = standing(token).filter((it) => gap({ ...to, base: token.base }, it) <= 1).map((it) => it.name);
      return `${inWords(inches)}: ${how}.${beside.length ? ` Beside ${beside.slice(0, 3).join(", ")}.` : ""}`;
    },
    async drop(point) {
      const { token, move, to, how, swept, inches } = plan(point);
      const [secret, run] = [inSecret(token), how === "run" || (how === "too far" && move.running > move.left)];
      if (!inches) return;
      bringIntoSight(to);
      if (swept.length) return decide(address("/dialog/sweep", { sheet: id, to, run, secret }));
      if (how === "place") return request({ op: "place", sheet: id, ...to, secret });
      await request({ op: "play", action: move.action, args: { [move.subject]: id, ...to, ...(run && { run }) }, secret });
    },
  };
}

export const placing = (spare) => ({
  aim(point) {
    part("sketch").replaceChildren(group(onBoard(point), "held", disc({ ...spare, base: 1, face: {} })));
    return `Place ${spare.name}.`;
  },
  drop: (point) => request({ op: "place", sheet: spare.id, ...onBoard(point), secret: inSecret(spare) }),
});
