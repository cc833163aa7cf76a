// The box above the log talks as well as rolls. The button that Enter would press is lit before it is pressed.

// Whatever might be dice or a command is tried as a roll: a refusal keeps the text, and shows it to nobody.
const MIGHT_ROLL = /(^|[^\p{L}])d(\s*[\d%({]|f\b)|@|^\s*\//iu;

const box = () => document.getElementById("notation");
const whispering = (form) => form.querySelector("[data-whisper]").checked;

/** The request for what is in the box. A whisper to nobody is refused, so it is never said aloud. */
export function said(form) {
  const request = { op: "note", text: form.querySelector("input").value };
  if (whispering(form)) return { ...request, to: [...form.querySelectorAll("[data-hearers] :checked")].map((it) => it.value) };
  return { ...request, secret: form.querySelector("[data-extra=secret]")?.checked ?? false };
}

/** A refusal, with what to do about it here. */
export function advised(message, { op, notation, to }) {
  if (op === "roll" && /\p{L}{3}/u.test(notation)) return `${message}\nIf you meant it as words, tap Say, or tick Whisper.`;
  return op === "note" && to?.length === 0 ? "Choose who hears it." : message;
}

function light() {
  const form = box();
  if (!form) return;
  const [roll, say] = form.querySelectorAll(".notation > button");
  const text = form.querySelector("input").value.trim();
  const chosen = whispering(form) || (text && !MIGHT_ROLL.test(text)) ? say : roll;
  say.textContent = whispering(form) ? "Whisper" : "Say";
  for (const button of [roll, say]) {
    button.type = button === chosen ? "submit" : "button";
    button.classList.toggle("primary", button === chosen && text !== "");
  }
}

for (const name of ["input", "change", "drawn"]) document.addEventListener(name, light);
light();
