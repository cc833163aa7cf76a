// In the form that sets up a board, keeps its height to the shape of its picture.

function keepShape({ type, target }) {
  const form = target.closest?.("#board-set-up");
  if (!form) return;
  const [width, height, picture] = ["width", "height", "picture"].map((name) => form.querySelector(`[data-name=${name}] input`));
  const { hidden, naturalWidth, naturalHeight } = form.querySelector("img");
  const chosen = type === "load" && picture.value !== picture.parentElement.dataset.unsent;
  const inches = (Number(width.value.replace(",", ".")) * naturalHeight) / naturalWidth;
  if ((chosen || target === width) && !hidden && inches) height.value = Math.round(inches * 100) / 100;
}

for (const name of ["load", "input", "change"]) document.addEventListener(name, keepShape, { capture: true });
