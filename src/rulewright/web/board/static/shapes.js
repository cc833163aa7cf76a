// SVG shapes, given in inches. They are drawn in hundredths, since browsers set very small text badly.

export const UNITS = 100;

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

export function moveTo(element, { x, y }) {
  element.style.transform = `translate(${x * UNITS}px, ${y * UNITS}px)`;
  return element;
}

export const group = (at, style, ...children) => moveTo(shape("g", { class: style }, ...children), at);

export const circle = ({ x, y }, radius, style) => shape("circle", { cx: x * UNITS, cy: y * UNITS, r: radius * UNITS, class: style });

export const line = (from, to, style) =>
  shape("line", { x1: from.x * UNITS, y1: from.y * UNITS, x2: to.x * UNITS, y2: to.y * UNITS, class: style });

/** Words on a plate, as big on the screen at any zoom, and so many pixels above a point. */
export function label(at, text, style = "", above = 0) {
  const width = 14 + 7.4 * text.length;
  const plate = shape("rect", { x: -width / 2, y: -above - 11, width, height: 22, rx: 11 });
  return group(at, `plate ${style}`, shape("g", { class: "steady" }, plate, shape("text", { y: -above + 4.5 }, text)));
}
