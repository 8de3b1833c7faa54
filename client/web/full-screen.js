// Full screen: a button for everyone, and by itself on a phone, whose browser takes much of a small screen.

let hasFilledPhone = false;

function enter() {
  // A browser may refuse, and the game plays just as well in a window.
  document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => {});
}

/** It must be called in answer to a tap. */
export function fillPhoneScreen() {
  if (!document.fullscreenEnabled || !matchMedia("(pointer: coarse)").matches) return;
  hasFilledPhone = true;
  if (!document.fullscreenElement) enter();
}

export function offerFullScreen(canvas) {
  const button = document.getElementById("full-screen");
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : enter()));
  document.addEventListener("fullscreenchange", () => {
    button.setAttribute("aria-pressed", Boolean(document.fullscreenElement));
  });
  // A link that joins at once skips Play, so the first tap on the game stands in for it.
  canvas.addEventListener("pointerup", () => hasFilledPhone || fillPhoneScreen());
}
