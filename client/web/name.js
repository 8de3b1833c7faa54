// The player's name. It belongs to the game's settings; the page keeps a copy to show before the game has loaded.

const KEY = "sortie.page.name";

export function rememberedName() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

export function rememberName(name) {
  try {
    localStorage.setItem(KEY, name);
  } catch {
    // With storage blocked or full, the next visit asks again.
  }
}

/** Takes up a name that the player has changed in the game's settings. */
export function followNameSetting(before, now, input) {
  if (before === undefined || !now || now === before) return;
  rememberName(now);
  input.value = now;
}
