// Uploads the picture chosen in a form's field: see templates/pictures.html. The form can't be sent until it is in.

import { upload } from "../api.js";
import { complain } from "../dialog.js";

function hold(field, id) {
  const image = field.querySelector("img");
  field.querySelector("input").value = JSON.stringify(id);
  image.hidden = field.querySelector("[data-no-picture]").hidden = !id;
  if (id) image.src = `/api/pictures/${id}`;
  field.querySelector("input").dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("change", async ({ target }) => {
  if (!target.matches("[data-picture-file]") || !target.files.length) return;
  const [field, form] = [target.closest(".picture-field"), target.form];
  const waiting = [target, ...form.querySelectorAll("button:enabled:not([type=button])")];
  form.querySelector(".problem").replaceChildren();
  field.querySelector("small").textContent = "Taking it in…";
  const sending = upload("/api/pictures", target.files[0]);
  for (const each of waiting) each.disabled = true;
  const reply = await sending;
  for (const each of waiting) each.disabled = false;
  target.value = field.querySelector("small").textContent = "";
  reply.error ? complain(reply.error.message, form) : hold(field, reply.picture);
});

document.addEventListener("click", ({ target }) => target.matches("[data-no-picture]") && hold(target.closest(".picture-field"), ""));
