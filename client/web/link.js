// The page's own link: what follows its `#`, and the button that copies it.

const COPIED_MS = 2000;

/**
 * Reads `#room=R&name=N&autopilot`, `#room=R&spectate` or `#replay=FILE&at=SECONDS`. Any part may be missing. For the
 * last two, `watch` is `{ room }` or `{ replay, at }`.
 */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (key) => fields.get(key)?.trim() ?? "";
  const at = Number(text("at"));
  let watch = null;
  if (text("replay")) {
    watch = { replay: text("replay"), at: Number.isFinite(at) ? Math.max(at, 0) : 0 };
  } else if (fields.has("spectate")) {
    watch = { room: text("room") };
  }
  return { room: text("room"), name: text("name"), autopilot: fields.has("autopilot"), watch };
}

/** The `#` and what follows it, in a link that watches a server's replay or a room. */
export function watchHash({ replay, at, room }) {
  if (!replay) return `#${new URLSearchParams({ room })}&spectate`;
  return `#${new URLSearchParams(at ? { replay, at } : { replay })}`;
}

/** Changes the address bar's link, and neither follows it nor adds to the history. An empty `hash` clears it. */
export function replaceHash(hash) {
  try {
    history.replaceState(null, "", location.pathname + location.search + hash);
  } catch {
    // Safari refuses after many changes in a few seconds, and the link is then only out of date.
  }
}

/** Keeps a reload from joining again, once the player has left the room that the link named. */
export function forgetJoinInLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("name")) return;
  fields.delete("name");
  replaceHash(`#${fields}`);
}

/** A plain http:// page has no `navigator.clipboard`, but it may copy in answer to a click. */
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only when something is selected.
  getSelection().selectAllChildren(document.getElementById("copy-label"));
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection().removeAllRanges();
  return isCopied;
}

/** The copied link names what is to be watched or else the chosen room, and never the player. */
export function offerCopy(chosenWatch, chosenRoom) {
  const label = document.getElementById("copy-label");
  const usualText = label.textContent;
  document.getElementById("copy-link").addEventListener("click", () => {
    const watch = chosenWatch();
    const room = chosenRoom();
    const roomHash = room ? `#${new URLSearchParams({ room })}` : "";
    const link = location.origin + location.pathname + (watch && !watch.file ? watchHash(watch) : roomHash);
    if (copy(link)) {
      label.textContent = "Copied";
      setTimeout(() => (label.textContent = usualText), COPIED_MS);
    } else {
      prompt("Copy this link:", link);
    }
  });
}
