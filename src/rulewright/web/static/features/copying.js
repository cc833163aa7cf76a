// A button with data-copy puts that text on the clipboard.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  } catch {
    // Over plain HTTP from another computer, a page has no clipboard.
    getSelection().selectAllChildren(button.previousElementSibling);
    button.textContent = "Selected: now copy it";
  }
});
