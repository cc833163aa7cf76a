// Written for the oldest browsers, which can't run the other scripts, to tell their users why.
if (!(window.HTMLDialogElement && HTMLDialogElement.prototype.showModal && CSS.supports("selector(:has(a))"))) {
  document.getElementById("too-old").hidden = false;
}
