// Stands in for a gamepad with the standard mapping, as a test machine has no device to press.

const pad = {
  id: "Test pad",
  index: 0,
  connected: true,
  mapping: "standard",
  axes: [0, 0, 0, 0],
  buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
};

window.setPadButton = (index, pressed) => (pad.buttons[index] = { pressed, value: Number(pressed) });
window.unplugPad = () => delete navigator.getGamepads;
navigator.getGamepads = () => [pad];
