// What the page says about each mode. A mode that is missing here is listed by its name alone.

const SHOOTER = {
  keys: "[W][A][S][D] to run, the mouse to aim and fire, [Space] to jump.",
  touch: "Run with your left thumb. Aim and fire with your right.",
};

export const MODES = new Map([
  ["assault", { summary: "Hold off the guards together.", ...SHOOTER }],
  ["deathmatch", { summary: "Everyone for themselves.", ...SHOOTER }],
  [
    "flight",
    {
      summary: "Catch stars with one button.",
      keys: "Hold [Space] to climb, and let go to fall.",
      touch: "Touch and hold to climb, and let go to fall.",
    },
  ],
  [
    "crypt",
    {
      summary: "A puzzle with a long sword.",
      keys: "[W][A][S][D] to step, [Q][E] to turn, [Z] to undo. Get to the door.",
      touch: "Tap the arrows to step and turn. Get to the door.",
    },
  ],
  [
    "campaign",
    {
      summary: "All three games in a row.",
      keys: "First you fly: hold [Space] to climb, and let go to fall.",
      touch: "First you fly: touch and hold to climb, and let go to fall.",
    },
  ],
]);

/** The line that says how to play a mode on this device, as text and `<kbd>` elements. */
export function howToPlay(mode) {
  const line = MODES.get(mode)?.[matchMedia("(pointer: coarse)").matches ? "touch" : "keys"] ?? "";
  return line.split(/\[(\w+)\]/).map((part, index) => {
    const isKey = index % 2 === 1;
    return isKey ? Object.assign(document.createElement("kbd"), { textContent: part }) : part;
  });
}
