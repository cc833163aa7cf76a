// The board without a pointer: a cursor, which taps where it stands and says what is there.

import { bringIntoSight, middle, zoom } from "./camera.js";
import { inHand, tell } from "./choosing.js";
import { gap, length } from "./geometry.js";
import { group, shape } from "./shapes.js";
import { onBoard, part, say, tokenAt, tokens } from "./state.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.43, "=": 1.43, "-": 0.7, 0: 0 };
const JUMPS = { ".": 1, ",": -1 };

const view = part("view");
let cursor, jumpedTo;

/** Tokens may lie on one another, so the one that the cursor was sent to comes first. */
function under() {
  const token = tokens.get(jumpedTo);
  return token && !length(token, cursor) ? token : tokenAt(cursor);
}

export function putCursor(point) {
  [cursor, jumpedTo] = [onBoard(point), point.id];
  const cross = shape("path", { class: "steady", d: "M-16 0h10M6 0h10M0-16v10M0 6v10" });
  part("cursor").replaceChildren(group(cursor, "cursor", cross.cloneNode(), cross));
}

/** The next token in order of distance from the figure in hand, which is the first. */
function nextToken(step) {
  const own = inHand();
  const away = (it) => (it === own ? -1 : gap(own ?? { x: 0, y: 0 }, it));
  const order = [...tokens.values()].sort((one, other) => away(one) - away(other));
  const here = order.indexOf(under());
  return order.at(here < 0 ? Math.min(step, 0) : (here + step) % order.length);
}

export function followKeys(hand) {
  view.addEventListener("focus", () => {
    const own = inHand();
    putCursor(own ?? cursor ?? middle());
    if (own && view.matches(":focus-visible") && !view.matches("[data-using]")) say(tell(own));
  });

  view.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    if (key in ARROWS) {
      const [right, down] = ARROWS[key].map((it) => (shiftKey ? it / 10 : it));
      putCursor({ x: cursor.x + right, y: cursor.y + down });
      const token = tokenAt(cursor);
      say(`${cursor.x}, ${cursor.y}. ${[hand.aim(cursor), token && tell(token)].filter(Boolean).join(" ")}`);
    } else if (key in JUMPS) {
      const token = nextToken(JUMPS[key]);
      if (token) putCursor(token);
      if (token) say([hand.jump(cursor), tell(token)].filter(Boolean).join(" "));
    } else if (key in ZOOMS) zoom(ZOOMS[key], cursor);
    else if (key === "Enter" || key === " ") hand.tap(cursor, under(), true);
    else if (key === "Escape") hand.clear();
    else return;
    event.preventDefault();
    bringIntoSight(cursor);
  });
}
