// Written for the oldest browsers, which can't run the other scripts, to tell their users why.
// Safari and Chrome were last to get color-mix(), and Firefox to get :has().
if (!(window.CSS && CSS.supports("color", "color-mix(in srgb, red, blue)") && CSS.supports("selector(:has(a))"))) {
  document.getElementById("too-old").hidden = false;
}
