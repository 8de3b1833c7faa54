// What the page says about each mode. A mode that is missing here is listed by its name alone.

const SHOOTER = {
  keys: "[W][A][S][D] to run, the mouse to aim and fire, [Space] to jump.",
  touch: "Run with your left thumb. Aim and fire with your right.",
};

export const MODES = new Map([
  ["assault", { title: "Assault", summary: "Fight through to the Warden.", ...SHOOTER }],
  ["survival", { title: "Survival", summary: "Hold out for one more wave.", ...SHOOTER }],
  ["deathmatch", { title: "Deathmatch", summary: "Everyone for themselves.", ...SHOOTER }],
  ["team-deathmatch", { title: "Team deathmatch", summary: "Two teams race for kills.", ...SHOOTER }],
  ["ctf", { title: "Capture the flag", summary: "Bring their flag home to yours.", ...SHOOTER }],
  [
    "flight",
    {
      title: "Flight",
      summary: "Catch stars with one button.",
      keys: "Hold [Space] to climb, and let go to fall.",
      touch: "Touch and hold to climb, and let go to fall.",
    },
  ],
  [
    "crypt",
    {
      title: "Crypt",
      summary: "A puzzle with a long sword.",
      keys: "[W][A][S][D] to step, [Q][E] to turn, [Z] to undo. Get to the door.",
      touch: "Tap the arrows to step and turn. Get to the door.",
    },
  ],
  [
    "campaign",
    {
      title: "Campaign",
      summary: "A story in three chapters.",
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
