// The board, which live.js loads when there is one, and gives its messages to.

import { frame } from "./camera.js";
import { drawGhost, drawPing } from "./ghosts.js";
import { arrangeNames, drawName } from "./names.js";
import { apply, moves, reader, surface, tokens } from "./state.js";
import { drawSurface, drawToken } from "./tokens.js";

const PHONE = { width: 600, pixelsAnInch: 26 };

const controls = reader === "screen" ? null : import("./controls.js");
let drawn = {};

/** A phone starts close enough to tap, on the figure that matters most to its reader. */
function frameAfresh() {
  const own = [...moves.keys()].map((id) => tokens.get(id));
  const figure = own.find((it) => it.current) ?? own[0];
  frame(figure, figure && innerWidth < PHONE.width ? PHONE.pixelsAnInch : 0);
}

function update(message) {
  const watching = reader === "player" && !moves.size;
  for (const id of apply(message)) {
    drawToken(id);
    drawName(id);
    drawGhost({ sheet: id, x: null });
  }
  if (surface.width && Object.keys(surface).some((name) => surface[name] !== drawn[name])) {
    drawSurface();
    frameAfresh();
  } else if (watching && moves.size) frameAfresh();
  drawn = { ...surface };
  arrangeNames();
  controls?.then((it) => it.changed(message));
}

export const receive = (name, message) => ({ board: update, ghost: drawGhost, pointed: drawPing })[name](message);
