// What an undo or an amendment may have to ask the GM: whether its plan will do, or a choice that it newly reaches.

import { dialog, show } from "./dialog.js";
import { element } from "./dom.js";

const MOST_LISTED = 50;
const LONGEST_LINE = 300;

/** Gives the value of the button that she taps, or undefined if she closes the dialog. */
function ask(title, parts, buttons) {
  const leaf = document.getElementById("question").content.firstElementChild.cloneNode(true);
  leaf.querySelector("h2").textContent = title;
  leaf.querySelector("footer").before(...parts);
  return new Promise((resolve) => {
    for (const [label, value, style] of buttons) {
      const button = element("button", label, style);
      button.addEventListener("click", () => resolve(value));
      leaf.querySelector("footer .row").append(button);
    }
    dialog.addEventListener("close", () => resolve(), { once: true });
    show(leaf);
  });
}

function listing(heading, lines) {
  if (!lines.length) return [];
  const [panel, list] = [element("div", "", "request panel help"), element("ul")];
  const shown = lines.slice(0, MOST_LISTED).map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line));
  if (lines.length > shown.length) shown.push(`…and ${(lines.length - shown.length).toLocaleString("en")} more.`);
  list.append(...shown.map((line) => element("li", line)));
  panel.append(element("b", heading), list);
  return [panel];
}

export function agreeTo({ event, events, warnings, reveals }, op) {
  const verb = op === "undo" ? "Undo" : "Amend";
  const parts = [
    element("p", event.narration.slice(0, LONGEST_LINE), "lines"),
    ...listing("These came later and depend on it, so they would be undone too:", events.map((it) => it.narration)),
    ...listing("The players would learn this:", reveals),
    ...listing("Bear in mind:", warnings),
  ];
  const label = !events.length ? verb : op === "undo" ? "Undo them all" : "Amend, and undo these";
  return ask(`${verb} this?`, parts, [[label, true, "primary"], ["Leave it", false]]);
}

export function choose({ question, options }) {
  const word = (option) => (typeof option === "boolean" ? (option ? "Yes" : "No") : String(option));
  return ask(question, [], options.map((option) => [word(option), option]));
}
