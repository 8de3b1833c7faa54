// The page's own link: what follows its `#`, and the button that copies it.

const COPIED_MS = 2000;

/** Reads `#room=R&name=N&autopilot`. Any part may be missing. */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    room: fields.get("room")?.trim() ?? "",
    name: fields.get("name")?.trim() ?? "",
    autopilot: fields.has("autopilot"),
  };
}

/** Keeps a reload from joining again, once the player has left the room that the link named. */
export function forgetJoinInLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("name")) return;
  fields.delete("name");
  history.replaceState(null, "", `#${fields}`);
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

/** The copied link names the chosen room, so that friends meet there, and never the player. */
export function offerCopy(chosenRoom) {
  const label = document.getElementById("copy-label");
  const usualText = label.textContent;
  document.getElementById("copy-link").addEventListener("click", () => {
    const room = chosenRoom();
    const link = location.origin + location.pathname + (room ? `#${new URLSearchParams({ room })}` : "");
    if (copy(link)) {
      label.textContent = "Copied";
      setTimeout(() => (label.textContent = usualText), COPIED_MS);
    } else {
      prompt("Copy this link:", link);
    }
  });
}
