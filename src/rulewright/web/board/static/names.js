// Puts each token's name where there is room for it, or hides it.

import { scale } from "./camera.js";
import { moveTo, shape } from "./shapes.js";
import { part, tokens } from "./state.js";

const LINE = 14; // pixels
const ruler = document.createElement("canvas").getContext("2d");
const drawn = new Map();

ruler.font = `bold 11px ${getComputedStyle(part("names")).fontFamily}`;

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
  drawn.set(id, { token, group, text, width: ruler.measureText(text.textContent).width + 6 });
}

const apart = (a, b) => 2 * Math.abs(a.x - b.x) >= a.width + b.width || 2 * Math.abs(a.y - b.y) >= a.height + b.height;
const discOf = ({ x, y, base }) => ({ x: x * scale(), y: y * scale(), width: base * scale(), height: base * scale() });

export function arrangeNames() {
  const taken = [...tokens.values()].map(discOf);
  for (const { token, text, width } of drawn.values()) {
    const disc = discOf(token);
    const [across, down, aside] = [(width + disc.width) / 2 + 2, (LINE + disc.height) / 2 + 2, (width - disc.width) / 2];
    const boxAt = ([x, y]) => ({ x: disc.x + x, y: disc.y + y, width, height: LINE });
    const ways = [[0, down], [aside, down], [-aside, down], [across, 0], [-across, 0], [0, -down]];
    const way = ways.find((it) => taken.every((other) => apart(boxAt(it), other)));
    text.style.display = way ? "" : "none";
    if (!way) continue;
    taken.push(boxAt(way));
    text.setAttribute("x", way[0]);
    text.setAttribute("y", way[1] + 4);
  }
}

part("view").addEventListener("zoomed", arrangeNames);
