// Downloads and starts the game's module, and talks to it through events on `window`.

/** A failure to start the game, with the step that failed: `download`, `compile` or `run`. */
class StartError extends Error {
  constructor(step, cause) {
    super(cause?.message ?? String(cause), { cause });
    this.step = step;
  }
}

function during(step, promise) {
  return promise.catch((cause) => Promise.reject(new StartError(step, cause)));
}

async function fetchModule() {
  const response = await fetch(new URL("sortie_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

/** A body is read after it is decompressed, so its total is the bundler's figure and not Content-Length. */
async function countBytes(response, onProgress) {
  const total = Number(document.body.dataset.wasmBytes);
  const reader = response.body.getReader();
  let bytes = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    bytes += chunk.value.length;
    onProgress(bytes / total);
  }
  if (bytes !== total) throw new Error(`${bytes} of ${total} bytes arrived.`);
}

/** Calls `onProgress` with the share of the module that has arrived. It rejects with a `StartError`. */
export async function startGame(onProgress) {
  onProgress(0);
  const [bindings, response] = await during("download", Promise.all([import("./sortie.js"), fetchModule()]));
  // The compiler gets the original response, as a browser caches compiled code only under a URL.
  const counted = countBytes(response.clone(), onProgress);
  const compiled = WebAssembly.compileStreaming(response);
  // A download that is cut short fails both, and is the one to report.
  compiled.catch(() => {});
  await during("download", counted);
  const module = await during("compile", compiled);
  // Winit sizes the canvas by this, but scales pointer positions by devicePixelRatio. Where Chromium emulates a
  // phone the two disagree, and every touch would miss. Without it, as in Safari, winit uses the ratio for both.
  delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
  await during("run", bindings.default({ module_or_path: module }));
}

export function watchStatus(onStatus) {
  addEventListener("sortie:status", (event) => onStatus(JSON.parse(event.detail)));
  // A trap that is not a panic, such as running out of memory, leaves the module unable to report it.
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) onStatus({ state: "failed", message: error.message });
  });
}

export function sendJoin(join) {
  dispatchEvent(new CustomEvent("sortie:join", { detail: JSON.stringify(join) }));
}

/** `bytes` are those of a replay from the visitor's own disk. */
export function sendWatch(watch, bytes) {
  dispatchEvent(Object.assign(new CustomEvent("sortie:watch", { detail: JSON.stringify(watch) }), { bytes }));
}

/** Ends what is being watched or opened, or takes back a `sendWatch` that the game has yet to read. */
export function sendStop() {
  dispatchEvent(new CustomEvent("sortie:stop"));
}
