// What there is to watch: the panel that stands in for the rooms, and a replay from the visitor's own disk.

/** A browser holds a replay whole in memory. This much is many hours of play. */
const MAX_FILE_BYTES = 256 * 2 ** 20;

/** Shows what `watch` names in place of the rooms and the player's name. With null, it shows those again. */
export function showWatch(watch) {
  const { classList } = document.getElementById("join");
  classList.toggle("to-watch", Boolean(watch));
  classList.toggle("own-file", Boolean(watch?.file));
  if (!watch) return;
  const replay = watch.replay ?? watch.file?.name;
  document.getElementById("watch-kind").textContent = replay === undefined ? "Watch live" : "Replay";
  document.getElementById("watch-name").textContent = replay ?? watch.room;
}

/** Returns the file's bytes. It rejects with a sentence for the visitor. */
export async function readReplayFile(file) {
  if (file.size > MAX_FILE_BYTES) {
    throw new Error(`A browser opens replays of up to ${MAX_FILE_BYTES / 2 ** 20} MiB. Use the desktop game for this one.`);
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error("The browser cannot read that file.");
  }
}

/** Calls `onFile` with each file that is picked, or dropped anywhere on the page. */
export function offerFiles(onFile) {
  const picker = document.getElementById("file");
  document.getElementById("open-file").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    // Without this, picking the same file again would be no change.
    picker.value = "";
    if (file) onFile(file);
  });
  // Left to itself, a browser would leave the page to show the file.
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
}
