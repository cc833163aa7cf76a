// Draws the surface and the tokens, and says them in words.

import { UNITS, circle, group, moveTo, shape } from "./shapes.js";
import { part, pictures, surface, tokens } from "./state.js";

const MOST_FIGURES_DRAWN = 30;
const MOST_MARKS = 2;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const ORIGIN = { x: 0, y: 0 };

const drawn = new Map();

export function drawSurface() {
  const size = { width: surface.width * UNITS, height: surface.height * UNITS };
  const picture = surface.picture && shape("image", { ...size, href: `${pictures}/${surface.picture}`, preserveAspectRatio: "none" });
  part("surface").replaceChildren(shape("rect", { ...size, class: "ground" }), picture || "");
}

/** "Wooly Walker" is WW, "Brakka" is Br, and "Archer 12" is A12. */
function initials(name) {
  const [first = "?", ...others] = name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const [letters, last] = [[...first], others.at(-1)];
  return last ? letters[0] + (/^\d{1,2}$/.test(last) ? last : [...last][0]) : letters.slice(0, 2).join("");
}

/** A group's standing figures, spread evenly over its base. */
function figures(count, radius) {
  return Array.from({ length: count }, (_, index) => {
    const [out, angle] = count <= 7 ? [0.48 * (count > 1), (2 * Math.PI * index) / count - Math.PI / 2] : [0.68 * Math.sqrt((index + 0.5) / count), index * GOLDEN_ANGLE];
    const at = { x: radius * out * Math.cos(angle), y: radius * out * Math.sin(angle) };
    return circle(at, radius * Math.min(0.19, 0.46 / Math.sqrt(count)), "figure");
  });
}

/** A token's base with its picture or letters, which a ghost has too. */
export function disc({ name, base, portrait, party, face }) {
  const [radius, side] = [base / 2, base * UNITS];
  const box = { x: -side / 2, y: -side / 2, width: side, height: side };
  const inside = portrait
    ? [shape("image", { ...box, href: `${pictures}/${portrait}?size=small`, preserveAspectRatio: "xMidYMid slice", "clip-path": "url(#board-round)" })]
    : face.figures && face.figures <= MOST_FIGURES_DRAWN
      ? figures(face.figures, radius)
      : [shape("text", { y: side * 0.12, "font-size": side * 0.34 }, initials(name))];
  return shape("g", { class: party ? "disc party-side" : "disc" }, circle(ORIGIN, radius, "base"), ...inside);
}

function meter({ left, full }, radius) {
  const [share, r] = [full > 0 ? left / full : 0, Math.max(1, radius * UNITS - 6)];
  const d = `M0 ${-r}a${r} ${r} 0 0 1 0 ${2 * r}a${r} ${r} 0 0 1 0 ${-2 * r}`; // clockwise from the top
  const filled = shape("path", { d, class: share > 1 / 3 ? "meter" : "meter low", "stroke-dasharray": `${share * 2 * Math.PI * r} 99999` });
  return shape("g", {}, shape("path", { d, class: "meter spent" }), share > 0 && filled);
}

function badge(text, style, radius, down) {
  const width = Math.max(46, 14 + 23 * text.length);
  const plate = shape("rect", { x: -width / 2, y: -23, width, height: 46, rx: 23 });
  return group({ x: radius * 0.72 + (width - 30) / 2 / UNITS, y: down * radius * 0.8 }, `tag ${style}`, plate, shape("text", { y: 12 }, text));
}

function parts(token) {
  const { face, base, current, secret, seems } = token;
  const [radius, marks] = [base / 2, face.marks.slice(0, MOST_MARKS).join(" ") + (face.marks.length > MOST_MARKS ? "+" : "")];
  return [
    seems && circle({ x: seems.x - token.x, y: seems.y - token.y }, seems.base / 2, "veil"),
    secret && circle(ORIGIN, radius + 0.2, "veil"),
    current && circle(ORIGIN, radius + 0.13, "turn"),
    disc(token),
    face.meter && !face.down && meter(face.meter, radius),
    face.down && shape("path", { class: "cross", d: "M-1-1 1 1M1-1-1 1", transform: `scale(${radius * 0.55 * UNITS})` }),
    marks && !face.down && badge(marks, "marks", radius, -1),
    face.figures > 0 && badge(`${face.figures}`, "count", radius, 1),
  ].filter(Boolean);
}

/** A token keeps its element, so that it glides to where it has gone. */
export function drawToken(id) {
  const token = tokens.get(id);
  if (!token) {
    drawn.get(id)?.remove();
    return drawn.delete(id);
  }
  if (!drawn.has(id)) drawn.set(id, shape("g", { "data-token": id }));
  const body = drawn.get(id);
  if (!body.isConnected || body.matches(".down") !== token.face.down) part("tokens")[token.face.down ? "prepend" : "append"](body);
  body.setAttribute("class", ["token", token.face.down && "down", token.secret && "unknown", token.current && "acting"].filter(Boolean).join(" "));
  moveTo(body, token).replaceChildren(...parts(token));
}

export function describe({ name, face: { meter, figures, marks, down }, conditions = [], current, secret }) {
  const state = down ? ["down"] : [meter && `${meter.title} ${meter.left} of ${meter.full}`, figures && `${figures} standing`, ...marks];
  return [name, ...state, ...conditions, current && "its turn", secret && "secret"].filter(Boolean).join(", ");
}
