// Asks the server what it offers, and shows its name and how busy it is.

const REFRESH_MS = 3000;
const TIMEOUT_MS = 15000;

/** Returns the text at a URL, or null if the server does not give it. */
async function fetchText(url) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { cache: "no-store", signal: abort.signal });
    return response.ok ? await response.text() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function fetchInfo() {
  try {
    const info = JSON.parse(await fetchText("v1/info"));
    return Array.isArray(info?.rooms) ? info : null;
  } catch {
    return null;
  }
}

/**
 * Calls `onInfo(info, wasDown)` now, and every few seconds while `isWanted()`. The info is null if the server
 * is down. Returns a function that asks again at once.
 */
export function watchServer(isWanted, onInfo) {
  let isAsking = false;
  let wasDown = false;
  async function refresh() {
    if (isAsking) return;
    isAsking = true;
    const info = await fetchInfo();
    isAsking = false;
    onInfo(info, wasDown);
    wasDown = !info;
  }
  setInterval(() => isWanted() && !document.hidden && refresh(), REFRESH_MS);
  refresh();
  return refresh;
}

/** Whether the server now hands out another build of the game than this one. */
export async function wasUpdated() {
  const ownFolder = new URL(".", import.meta.url).pathname.split("/").slice(-3).join("/");
  const page = await fetchText("./");
  return page !== null && page.includes("data-wasm-bytes") && !page.includes(ownFolder);
}

export function showServer(info) {
  const state = document.getElementById("server-state");
  document.getElementById("join").classList.toggle("down", !info);
  if (!info) {
    state.textContent = "The server is not answering. Still trying…";
    state.className = "";
    return;
  }
  const players = info.rooms.reduce((sum, room) => sum + room.players, 0);
  state.textContent = players > 0 ? `${players} playing now` : "Be the first one in";
  state.className = players > 0 ? "busy" : "";
  document.getElementById("server-name").textContent = info.name;
  document.getElementById("padlock").toggleAttribute("hidden", !info.password);
  document.title = info.name === "Sortie" ? "Sortie" : `\u2068${info.name}\u2069 · Sortie`;
}
