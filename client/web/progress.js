// The progress bar: first the module's bytes, and then the game's own loading.

/** The download's share of the bar. */
const DOWNLOAD_SHARE = 0.8;

const bar = document.getElementById("progress");
const step = document.getElementById("progress-step");
const amount = document.getElementById("progress-amount");

function show(text, share) {
  // A screen reader reads the step again each time that it is written.
  if (step.textContent !== text) step.textContent = text;
  bar.value = share;
  bar.classList.toggle("done", share >= 1);
  amount.textContent = share < 1 ? `${Math.floor(share * 100)}%` : "";
}

export function showDownload(share) {
  show(share < 1 ? "Downloading the game" : "Starting the game", DOWNLOAD_SHARE * Math.min(share, 1));
}

export function showStatus({ state, progress }) {
  if (state === "loading") {
    show("Loading models and sounds", DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * (progress ?? 0));
  } else if (state === "joining" && progress < 1) {
    show("Downloading the map", progress);
  } else if (state === "opening") {
    show(progress >= 1 ? "Setting the scene" : progress > 0 ? "Downloading" : "Opening", progress);
  } else {
    show(state === "joining" ? "Taking a seat" : "Ready", 1);
  }
}
