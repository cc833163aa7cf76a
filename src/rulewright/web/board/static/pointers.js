// Turns a mouse, a pen or fingers into taps, drags, pans and pinches.

import { pan, pointAt, scale, slideUnder, zoom } from "./camera.js";
import { onBoard, part, tokenAt } from "./state.js";

const STILL_PIXELS = { mouse: 4, touch: 9 };
const SLACK_PIXELS = { mouse: 3, touch: 14 }; // a finger is wider than a small token

const view = part("view");
const down = new Map();
const kindOf = (event) => (event.pointerType === "mouse" ? "mouse" : "touch");
const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

export function followPointers(hand) {
  let first, doing; // "tap" until it moves, and then "drag" or "pan"
  let grip = { x: 0, y: 0 };
  const under = (event) => tokenAt(pointAt(event), SLACK_PIXELS[kindOf(event)] / scale());
  const gripped = ({ x, y }) => ({ x: x + grip.x, y: y + grip.y });
  const held = (event) => gripped(pointAt(event));

  function slide(pointer) {
    if (doing !== "drag" || !down.has(pointer)) return;
    if (slideUnder(down.get(pointer))) hand.aim(held(down.get(pointer)));
    requestAnimationFrame(() => slide(pointer));
  }

  view.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    view.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    if (doing === "drag") hand.letGo();
    [first, doing] = [event, down.size > 1 || event.button ? "pan" : "tap"];
  });

  view.addEventListener("pointermove", (event) => {
    const before = down.get(event.pointerId);
    if (!before) return view.classList.toggle("over-token", hand.hover(pointAt(event), under(event)));
    if (doing === "tap") {
      if (apart(event, first) < STILL_PIXELS[kindOf(event)]) return;
      const start = pointAt(first);
      const from = hand.grab(onBoard(start), under(first));
      [doing, grip] = from ? ["drag", { x: from.x - start.x, y: from.y - start.y }] : ["pan"];
      requestAnimationFrame(() => slide(event.pointerId));
    }
    down.set(event.pointerId, event);
    if (doing === "drag") return hand.aim(held(event));
    const other = [...down.values()].find((it) => it !== event);
    const spare = pan((event.clientX - before.clientX) / down.size, (event.clientY - before.clientY) / down.size);
    if (other && apart(before, other)) {
      zoom(apart(event, other) / apart(before, other), pointAt({ clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 }));
    } else if (kindOf(event) === "touch") scrollBy(0, -spare); // past the board's edge, a swipe goes on down the page
  });

  view.addEventListener("pointerup", (event) => {
    if (!down.delete(event.pointerId)) return;
    if (doing === "drag") hand.drop(held(event));
    if (doing !== "tap") doing = "pan";
  });

  // A tap is taken as a click, or that click would land on whatever dialog the tap has opened.
  view.addEventListener("click", () => {
    if (doing === "tap") hand.tap(onBoard(pointAt(first)), under(first), kindOf(first) === "touch");
    doing = undefined;
  });

  view.addEventListener("pointercancel", (event) => {
    down.delete(event.pointerId);
    if (doing === "drag") hand.letGo();
    doing = "pan";
  });

  // A trackpad's pinch comes as a wheel with Ctrl. A plain wheel scrolls the page.
  const wheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), pointAt(event));
  };
  view.addEventListener("wheel", wheel, { passive: false });
}
