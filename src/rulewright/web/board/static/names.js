// Puts each token's name on whichever side has room for it. One with no room waits until the board is zoomed in.

import { scale } from "./camera.js";
import { moveTo, shape } from "./shapes.js";
import { moves, part, tokens } from "./state.js";

const LINE = 14; // pixels, as are all the places here
const ruler = document.createElement("canvas").getContext("2d");
const drawn = new Map();

export function drawName(id) {
  const token = tokens.get(id);
  if (!token || token.face.down) {
    drawn.get(id)?.group.remove();
    return drawn.delete(id);
  }
  const name = token.name.length > 18 ? `${[...token.name].slice(0, 17).join("")}…` : token.name;
  const text = shape("text", { class: "steady" }, [name, token.conditions?.[0]].filter(Boolean).join(" · "));
  const group = drawn.get(id)?.group ?? part("names").appendChild(shape("g", { class: "name" }));
  moveTo(group, token).replaceChildren(text);
  if (!drawn.size) ruler.font = `bold 11px ${getComputedStyle(text).fontFamily}`;
  drawn.set(id, { group, text, width: ruler.measureText(text.textContent).width + 6 });
}

const overlap = (one, other) => Math.abs(one.x - other.x) < (one.width + other.width) / 2 && Math.abs(one.y - other.y) < (one.height + other.height) / 2;

function discOf(id) {
  const { x, y, base } = tokens.get(id);
  return { x: x * scale(), y: y * scale(), width: base * scale(), height: base * scale() };
}

/** Whoever is acting chooses first, and then the reader's own. */
export function arrangeNames() {
  const rank = (id) => 2 * Boolean(tokens.get(id).current) + moves.has(id);
  const discs = new Map([...drawn.keys()].sort((one, other) => rank(other) - rank(one)).map((id) => [id, discOf(id)]));
  const taken = [...discs.values()];
  for (const [id, disc] of discs) {
    const { text, width } = drawn.get(id);
    const [across, down, aside] = [(disc.width + width) / 2 + 2, (disc.height + LINE) / 2 + 2, Math.max(0, width - disc.width) / 2];
    const ways = [[0, down], [aside, down], [-aside, down], [across, 0], [-across, 0], [0, -down], [aside, -down], [-aside, -down]];
    const sides = ways.map(([x, y]) => ({ x: disc.x + x, y: disc.y + y, width, height: LINE }));
    const place = sides.find((side) => !taken.some((other) => overlap(side, other)));
    text.style.display = place ? "" : "none";
    if (!place) continue;
    taken.push(place);
    text.setAttribute("x", Math.round(place.x - disc.x));
    text.setAttribute("y", Math.round(place.y - disc.y) + 4);
  }
}

part("view").addEventListener("zoomed", arrangeNames);
