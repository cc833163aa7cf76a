// The tools that go from one point to another. They draw on this screen alone. Each gives a gesture: see controls.js.

import { open } from "../../static/dialog.js";
import { inSight } from "./camera.js";
import { centre, gap, hundredth, inWords, length, overlaps } from "./geometry.js";
import { address, request } from "./requests.js";
import { UNITS, circle, label, line } from "./shapes.js";
import { inSecret, onBoard, part, say, surface, tokenAt, tokens } from "./state.js";

const MOST_NAMED = 8;

let area, measured, again;

const typed = (holder) => Number(holder.querySelector("input").value.replace(",", "."));
const lineWidth = () => Math.min(hundredth(Math.max(0, typed(part("width")) || 0)), surface.width);

/** A gesture whose drawing stays when it is over. */
const lasting = (aim, after) => ({
  aim,
  lasts: true,
  drop(point) {
    again = () => say(aim(point));
    again();
    after?.();
  },
});

function sketchArea(from, to, width, outline, words) {
  const caught = [...tokens.values()].filter((it) => !it.face.down && overlaps(from, to, width, it));
  part("sketch").replaceChildren(outline, ...caught.map((it) => circle(it, it.base / 2 + 0.1, "caught")), label(inSight(to), words, "", 22));
  if (part("call")) part("call").disabled = !caught.length;
  const names = caught.length > MOST_NAMED ? `${caught.length} figures` : caught.map((it) => it.name).join(", ");
  return `It catches ${names || "nobody"}.`;
}

const offerCall = () => part("call")?.toggleAttribute("hidden", false);

export const tools = {
  ruler: {
    help: "Go from one point or figure to another.",
    begin: (start, token) =>
      lasting((point) => {
        const [from, to] = [token ?? start, tokenAt(point) ?? onBoard(point)];
        const ends = [from, to].map((it) => circle(it, (it.base ?? 0) / 2 + 0.1, "end"));
        part("sketch").replaceChildren(line(from, to, "path"), ...ends, label(inSight(to), `${gap(from, to)} in`, "", 34));
        return `${inWords(gap(from, to))}${from.name && to.name ? ` from ${from.name} to ${to.name}` : ""}.`;
      }),
  },
  circle: {
    help: "Go from its centre to its edge.",
    begin: (start) =>
      lasting((point) => {
        const radius = Math.max(0.5, Math.round(2 * length(start, point)) / 2);
        area = { circle: { ...centre(start), radius } };
        return `A radius of ${inWords(radius)}. ${sketchArea(start, start, 2 * radius, circle(start, radius, "area"), `radius ${radius}`)}`;
      }, offerCall),
  },
  line: {
    help: "Go from one end to the other.",
    begin: (start) =>
      lasting((point) => {
        const [to, width] = [onBoard(point), lineWidth()];
        const outline = line(start, to, "area");
        outline.setAttribute("stroke-width", Math.max(4, width * UNITS));
        area = { line: { from: [start.x, start.y], to: [to.x, to.y], width } };
        return `${inWords(length(start, to))} long. ${sketchArea(start, to, width, outline, `${length(start, to)} in`)}`;
      }, offerCall),
  },
  scale: {
    help: "Go between two points of the picture whose distance you know.",
    begin: (start) =>
      lasting(
        (point) => {
          const to = onBoard(point);
          measured = length(start, to);
          part("sketch").replaceChildren(line(start, to, "path"), circle(start, 0.1, "end"), circle(to, 0.1, "end"));
          return `They are now ${inWords(measured)} apart.`;
        },
        () => {
          part("scale").hidden = !measured;
          part("scale").querySelector("input").focus();
        },
      ),
  },
};

export function putToolsAway() {
  again = undefined;
  for (const name of ["call", "scale"]) part(name)?.toggleAttribute("hidden", true);
}

/** What is laid down goes on showing whom it catches as they move. */
export const measureAgain = () => again?.();

export const callOnArea = () => open(address("/dialog/area", { area, secret: inSecret() }));

/** Gives whether it was set. */
export async function setScale() {
  const factor = typed(part("scale")) / measured;
  if (!(factor > 0)) return say("Type how many inches apart the two points really are.", true);
  return request({ op: "board", width: hundredth(surface.width * factor), height: hundredth(surface.height * factor), stretch: true });
}
