// Connects the form to the game: it asks for a seat, or for something to watch, when both are ready, and then gets out
// of the way.

import { startGame, sendJoin, sendStop, sendWatch, watchStatus } from "./game.js";
import { fillPhoneScreen, offerFullScreen } from "./full-screen.js";
import { forgetJoinInLink, offerCopy, readLink, replaceHash, watchHash } from "./link.js";
import { followNameSetting, rememberName, rememberedName } from "./name.js";
import { showDownload, showStatus } from "./progress.js";
import { chooseRoom, chosenRoom, showRooms } from "./rooms.js";
import { showServer, wasUpdated, watchServer } from "./server.js";
import { offerFiles, readReplayFile, showWatch } from "./watch.js";

const front = document.getElementById("front");
const stage = document.getElementById("stage");
const canvas = document.getElementById("game");
const form = document.getElementById("join");
const nameInput = document.getElementById("name");
const passwordField = document.getElementById("password-field");
const passwordInput = document.getElementById("password");
const playButton = document.getElementById("play");
const notice = document.getElementById("notice");

/** The game's latest status. */
let status = { state: "loading" };
/** The server's latest `/v1/info`, or null before the first. */
let info = null;
let link = null;
/** What the visitor has chosen to watch: a link's `watch`, or `{ file, bytes }`. With null, the form asks for a seat. */
let watch = null;
/** Whether the visitor has asked to play or to watch, and the game has yet to be told. */
let isWaiting = false;
/** Whether the game has been told, and has yet to answer. */
let isSent = false;
/** Whether the game has been told to stop watching, and has yet to do so. */
let isStopping = false;

function isViewing({ state }) {
  return state === "opening" || state === "watching";
}

function hasSeat() {
  return (isSent && !watch) || status.state === "joining" || status.state === "playing";
}

function isBusy() {
  return isSent || status.state === "joining" || (status.state === "opening" && !isStopping);
}

/** Ends what is being watched, and takes up something else. With null, the rooms come back. */
function chooseWatch(next) {
  if (watch && (isSent || isViewing(status))) {
    sendStop();
    isSent = false;
    isStopping = isViewing(status);
  }
  watch = next;
  isWaiting = Boolean(watch);
  showWatch(watch);
  showNotice("");
}

function followLink() {
  link = readLink();
  nameInput.value = link.name || nameInput.value || rememberedName();
  if (link.room) chooseRoom(link.room);
  chooseWatch(link.watch);
  isWaiting ||= Boolean(link.name);
  startIfReady();
}

function leaveWatch() {
  replaceHash("");
  followLink();
  if (!front.hidden) focusForm();
}

function focusForm() {
  // On a phone, a focused field would cover the page with a keyboard.
  if (matchMedia("(pointer: fine)").matches) (nameInput.value || watch ? playButton : nameInput).focus();
}

async function openFile(file) {
  if (hasSeat()) return;
  const chosen = { file };
  replaceHash("");
  chooseWatch(chosen);
  startIfReady();
  try {
    chosen.bytes = await readReplayFile(file);
  } catch (error) {
    if (watch !== chosen) return;
    leaveWatch();
    showNotice(error.message);
  }
  startIfReady();
}

function showNotice(text, input) {
  notice.textContent = text;
  for (const each of [nameInput, passwordInput]) each.setAttribute("aria-invalid", each === input);
  input?.focus();
  input?.select();
}

/** Asks for a field that is empty, and returns whether there is none. */
function checkFields() {
  if (!watch && !nameInput.value.trim()) {
    showNotice("Pick a name, so that your friends know you.", nameInput);
    return false;
  }
  if (!watch?.file && !passwordField.hidden && !passwordInput.value) {
    showNotice("This server needs a password. Its host has it.", passwordInput);
    return false;
  }
  showNotice("");
  return true;
}

function askForSeat() {
  const name = nameInput.value.trim();
  const isOwnName = name !== link.name;
  if (isOwnName) rememberName(name);
  sendJoin({ name, room: chosenRoom(), password: password(), autopilot: link.autopilot, remember_name: isOwnName });
}

function askToWatch() {
  if (watch.file) {
    sendWatch({ file: watch.file.name }, watch.bytes);
  } else {
    if (!watch.replay) watch.room ||= chosenRoom();
    showWatch(watch);
    sendWatch({ ...watch, password: password() });
  }
}

function password() {
  return passwordField.hidden ? "" : passwordInput.value;
}

function startIfReady() {
  // Only the server can say whether it wants a password, and a file needs no server.
  const isPrepared = watch?.file ? watch.bytes : info;
  if (isWaiting && isPrepared) {
    isWaiting = checkFields();
  }
  if (isWaiting && isPrepared && status.state === "ready" && !isSent) {
    isWaiting = false;
    isSent = true;
    if (watch) askToWatch();
    else askForSeat();
  }
  const [idle, busy] = watch ? ["Watch", "Opening…"] : ["Play", "Joining…"];
  playButton.textContent = isBusy() ? busy : isWaiting ? "Starting…" : idle;
  playButton.setAttribute("aria-disabled", isBusy() || isWaiting);
}

/**
 * Keeps the link true to what is watched, to be shared or reloaded. It names a paused replay's moment, and a room that
 * was chosen in the game's own menus.
 */
function followViewer() {
  if (status.room) {
    watch = { room: status.room };
    chooseRoom(status.room);
  } else if (watch?.replay && status.paused) {
    watch.at = status.seconds;
  } else {
    return;
  }
  showWatch(watch);
  replaceHash(watchHash(watch));
}

function showFront(isShown) {
  if (front.hidden !== isShown) return;
  front.hidden = !isShown;
  stage.inert = isShown;
  if (isShown) {
    document.exitPointerLock?.();
    playButton.focus();
    refreshServer();
  } else {
    canvas.focus();
  }
}

function showUpdated() {
  showProblem("The server has been updated", "Reload to get the game that goes with it.");
}

function onStatus(next) {
  const previous = status;
  if (previous.state === "failed") return;
  status = next;
  isSent = false;
  document.body.dataset.state = status.state;
  followNameSetting(previous.name, status.name, nameInput);
  showStatus(status);
  showFront(status.state !== "playing" && status.state !== "watching");

  if (status.state === "failed") {
    showProblem("The game has stopped", "Reload to play on. Your settings are kept.", status.message);
  } else if (status.state === "playing") {
    if (status.room) chooseRoom(status.room);
    // A spectator has taken a seat through the game's own menu.
    if (isViewing(previous)) leaveWatch();
  } else if (status.state === "watching" && !isStopping) {
    followViewer();
  } else if (status.state === "ready" && isStopping) {
    isStopping = false;
  } else if (status.state === "ready" && status.code === "version") {
    showUpdated();
  } else if (status.state === "ready") {
    if (status.code === "password") passwordField.hidden = false;
    if (status.message) showNotice(status.message, status.code === "password" ? passwordInput : null);
    if (previous.state === "playing") forgetJoinInLink();
    // After a failure the link stays, to be tried again.
    if (isViewing(previous) && !status.message) leaveWatch();
  }
  startIfReady();
}

async function onServer(next, wasDown) {
  showServer(next);
  if (!next) return;
  info = next;
  passwordField.hidden = !info.password;
  showRooms(info.rooms);
  startIfReady();
  if (wasDown && !front.hidden && (await wasUpdated())) showUpdated();
}

async function onStartFailure(error) {
  console.error(error);
  if (await wasUpdated()) {
    showUpdated();
  } else if (error.step === "download") {
    showProblem("The download failed", "Check your connection, and that the server is still running.", error.message);
  } else if (error.step === "compile") {
    showProblem("This browser cannot run the game", "Update it, or close other tabs to free some memory.", error.message);
  } else {
    onStatus({ state: "failed", message: error.message });
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isBusy() || !checkFields()) return;
  fillPhoneScreen();
  isWaiting = true;
  startIfReady();
});
form.addEventListener("input", (event) => {
  // The game must not start under someone who is still typing.
  if ([nameInput, passwordInput].includes(event.target)) isWaiting = false;
  showNotice("");
  startIfReady();
});
document.getElementById("show-rooms").addEventListener("click", leaveWatch);
// The page cannot make the game give up a seat, so a new link in mid-game starts the page afresh.
addEventListener("hashchange", () => (hasSeat() ? location.reload() : followLink()));

form.hidden = false;
offerCopy(() => watch, chosenRoom);
offerFiles(openFile);
offerFullScreen(canvas);
followLink();
focusForm();

const refreshServer = watchServer(() => !front.hidden && !form.hidden, onServer);
watchStatus(onStatus);
startGame(showDownload).catch(onStartFailure);
