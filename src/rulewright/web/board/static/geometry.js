// Distances in inches. As in core/board/geometry.py, the sums are in whole numbers, so that a screen and the rules agree.

const units = (inches) => 2 * Math.round(inches * 100);
const radius = ({ base = 0 }) => Math.round(base * 100);

export const hundredth = (inches) => Math.round(inches * 100) / 100;
export const inWords = (inches) => `${inches} ${inches === 1 ? "inch" : "inches"}`;

/** From edge to edge. What has no `base` is a point. */
export function gap(one, other) {
  const centres = Math.floor(Math.sqrt((units(one.x) - units(other.x)) ** 2 + (units(one.y) - units(other.y)) ** 2));
  return Math.max(0, Math.floor((centres - radius(one) - radius(other) + 1) / 2)) / 100;
}

export const centre = ({ x, y }) => ({ x, y });
export const length = (from, to) => gap(centre(from), centre(to));

/** Whether a token overlaps, by more than touching, all that is within half of `width` of a segment. */
export function overlaps(from, to, width, token) {
  const [dx, dy, px, py] = [to, token].flatMap((it) => [units(it.x) - units(from.x), units(it.y) - units(from.y)]);
  const [along, span, reach] = [px * dx + py * dy, dx * dx + dy * dy, units(width) / 2 + radius(token)];
  if (0 < along && along < span) return BigInt(px * dy - py * dx) ** 2n < BigInt(reach ** 2) * BigInt(span);
  return (along <= 0 ? px ** 2 + py ** 2 : (px - dx) ** 2 + (py - dy) ** 2) < reach ** 2;
}

/** The point so many inches from one towards another. */
export function towards(from, to, inches) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  return { x: hundredth(from.x + inches * Math.cos(angle)), y: hundredth(from.y + inches * Math.sin(angle)) };
}
