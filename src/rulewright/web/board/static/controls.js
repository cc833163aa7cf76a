// What a tap, a drag and the board's buttons do.
//
// A gesture goes from one point to another: by a drag, or by a tap on each. `aim(point)` draws where it would go and
// gives that in words, and `drop(point)` ends it. With `lasts`, its drawing stays.

import { close } from "../../static/dialog.js";
import { element } from "../../static/dom.js";
import { bringIntoSight, pointAt, zoom } from "./camera.js";
import { askAgain, attack, inHand, isPicked, pick, redraw, tell } from "./choosing.js";
import { inWords } from "./geometry.js";
import { sharePing, stopSharing } from "./ghosts.js";
import { followKeys, putCursor } from "./keyboard.js";
import { moving, placing } from "./moving.js";
import { followPointers } from "./pointers.js";
import { request } from "./requests.js";
import { inSecret, moves, part, say, tokenAt, tokens, tray } from "./state.js";
import { callOnArea, measureAgain, putToolsAway, setScale, tools } from "./tools.js";

const view = part("view");
const usualHelp = part("status").textContent;
let [tool, gesture, acting] = ["move", null, undefined];

function begin(next) {
  stopSharing();
  putToolsAway();
  part("sketch").replaceChildren();
  gesture = next;
}

/** A token stays where it was dropped until the server has answered. */
async function drop(point) {
  const ended = gesture;
  if (!ended) return;
  gesture = null;
  ended.aim(point);
  view.classList.add("dropping");
  await ended.drop(point);
  setTimeout(() => view.classList.remove("dropping"), 200);
  if (!gesture && !ended.lasts) begin(null);
}

function use(name) {
  begin(null);
  tool = name;
  view.toggleAttribute("data-using", name !== "move");
  for (const button of document.querySelectorAll("#board [data-tool]")) button.setAttribute("aria-pressed", button.dataset.tool === name);
  part("width").hidden = name !== "line";
  say(name === "ping" ? "Tap a spot, and everyone will see it." : (tools[name]?.help ?? usualHelp));
}

function pickUp(token, thenSpot) {
  const { left, running } = moves.get(token.id);
  pick(token);
  begin(thenSpot ? moving(token.id) : null);
  const limit = left === undefined ? "" : ` ${inWords(left)} left${running > left ? `, or ${running} running` : ""}.`;
  say(`${tell(token)}${limit} ${thenSpot ? "Now tap a spot, or a foe." : ""}`);
}

async function tapToMove(point, token, thenSpot) {
  // With a figure picked up, a finger that only comes near another means the spot beside it.
  if (gesture && !(gesture.token && tokenAt(point))) return drop(point);
  const again = token && isPicked(token) && (gesture || !thenSpot);
  if (!token || again) return hand.clear();
  begin(null);
  if (await attack(token)) return;
  moves.has(token.id) ? pickUp(token, thenSpot) : say(tell(token));
}

function ping(point) {
  if (inSecret()) return say("Everyone sees a ping, so untick In secret first.", true);
  use("move");
  sharePing(point);
}

const hand = {
  drop,
  aim: (point) => gesture?.aim(point),
  letGo: () => begin(null),
  clear() {
    use("move");
    pick(null);
  },

  /** `thenSpot` is for a finger or a keyboard, which can move a figure by a tap on it and a tap on the spot. */
  tap(point, token, thenSpot) {
    if (tool === "move") return tapToMove(point, token, thenSpot);
    if (tool === "ping") return ping(point);
    if (gesture) return drop(point);
    begin(tools[tool].begin(point, token));
    gesture.aim(point);
    say("Now the other point.");
  },

  /** Gives the point that is taken hold of, or nothing if the drag is to pan. */
  grab(point, token) {
    if (tool in tools) {
      begin(tools[tool].begin(point, token));
      return point;
    }
    if (tool !== "move" || !moves.has(token?.id)) return;
    if (!isPicked(token)) pick(token);
    begin(moving(token.id));
    return token;
  },

  /** Gives whether a click would do something to this token. */
  hover(point, token) {
    if (gesture && !gesture.token) gesture.aim(point);
    view.title = token ? tell(token) : "";
    return Boolean(token) && tool === "move";
  },

  /** The cursor has gone straight to a token, which may be a secret, so no ghost follows it. */
  jump: (point) => (gesture?.token ? begin(null) : gesture?.aim(point)),
};

function drawTray() {
  const focused = document.activeElement.dataset.spare;
  const buttons = [...tray.values()].map(({ id, name, secret }) => {
    const button = element("button", secret ? `${name} (secret)` : name);
    button.dataset.spare = id;
    return button;
  });
  part("tray").replaceChildren(element("span", "Not on the board", "label"), ...buttons);
  part("tray").hidden = !tray.size;
  buttons.find((it) => it.dataset.spare === focused)?.focus();
}

/** A sheet comes from the tray by a tap and then the spot, or with a mouse by a drag. */
function followTray() {
  const take = ({ target }) => {
    const spare = tray.get(target.dataset.spare);
    if (!spare) return;
    use("move");
    begin(placing(spare));
    say(`Now tap the spot for ${spare.name}.`);
    return true;
  };
  part("tray").addEventListener("click", (event) => take(event) && view.focus());
  part("tray").addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "mouse" || !take(event)) return;
    addEventListener("pointerup", (up) => view.contains(up.target) && drop(pointAt(up)), { once: true });
  });
}

followKeys(hand);
followPointers(hand);

/** After each message about the board. */
export function changed(message) {
  if (gesture?.token && !moves.has(gesture.token)) begin(null);
  const current = [...tokens.values()].find((it) => it.current);
  if (current?.id !== acting && !gesture) {
    pick(null);
    if (moves.has(current?.id)) bringIntoSight(current);
    if (moves.has(current?.id)) putCursor(current);
  }
  acting = current?.id;
  if (message.tray && part("tray")) drawTray();
  if (message.tokens) measureAgain();
  redraw();
}

document.addEventListener("drawn", () => askAgain()); // a chance also depends on what no token shows
document.addEventListener("click", ({ target }) => {
  const { tool: name, zoom: factor } = target.closest("button")?.dataset ?? {};
  if (factor) zoom(Number(factor));
  if (!name) return;
  close();
  use(name);
  view.focus({ preventScroll: true });
});
part("width").addEventListener("input", measureAgain);

if (part("tray")) {
  followTray();
  part("call").addEventListener("click", callOnArea);
  part("secret").addEventListener("change", stopSharing);
  part("off").addEventListener("click", () => {
    request({ op: "place", sheet: inHand().id, off: true, secret: inSecret(inHand()) });
    view.focus();
  });
  part("scale").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!(await setScale())) return;
    const told = part("status").textContent;
    use("move");
    say(told);
    view.focus();
  });
}
