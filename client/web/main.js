// Connects the form to the game: it asks for a seat when both are ready, and gets out of the way for play.

import { startGame, sendJoin, watchStatus } from "./game.js";
import { fillPhoneScreen, offerFullScreen } from "./full-screen.js";
import { forgetJoinInLink, offerCopy, readLink } from "./link.js";
import { followNameSetting, rememberName, rememberedName } from "./name.js";
import { showDownload, showStatus } from "./progress.js";
import { chooseRoom, chosenRoom, showRooms } from "./rooms.js";
import { showServer, wasUpdated, watchServer } from "./server.js";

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
/** Whether the player has asked to play, and the game has yet to be told. */
let isWaitingToJoin = false;
/** Whether the game has been told, and has yet to answer. */
let isJoinSent = false;

function followLink() {
  link = readLink();
  nameInput.value = link.name || nameInput.value || rememberedName();
  if (link.room) chooseRoom(link.room);
  isWaitingToJoin = Boolean(link.name);
  joinIfReady();
}

function showNotice(text, input) {
  notice.textContent = text;
  for (const each of [nameInput, passwordInput]) each.setAttribute("aria-invalid", each === input);
  input?.focus();
  input?.select();
}

/** Asks for a field that is empty, and returns whether there is none. */
function checkFields() {
  if (!nameInput.value.trim()) {
    showNotice("Pick a name, so that your friends know you.", nameInput);
    return false;
  }
  if (!passwordField.hidden && !passwordInput.value) {
    showNotice("This server needs a password. Its host has it.", passwordInput);
    return false;
  }
  showNotice("");
  return true;
}

function joinIfReady() {
  if (isWaitingToJoin && info) {
    isWaitingToJoin = checkFields();
  }
  if (isWaitingToJoin && info && status.state === "ready" && !isJoinSent) {
    isWaitingToJoin = false;
    isJoinSent = true;
    const name = nameInput.value.trim();
    const isOwnName = name !== link.name;
    if (isOwnName) rememberName(name);
    sendJoin({
      name,
      room: chosenRoom(),
      password: passwordField.hidden ? "" : passwordInput.value,
      autopilot: link.autopilot,
      remember_name: isOwnName,
    });
  }
  const isJoining = isJoinSent || status.state === "joining";
  playButton.textContent = isJoining ? "Joining…" : isWaitingToJoin ? "Starting…" : "Play";
  playButton.setAttribute("aria-disabled", isJoining || isWaitingToJoin);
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
  isJoinSent = false;
  document.body.dataset.state = status.state;
  followNameSetting(previous.name, status.name, nameInput);
  showStatus(status);
  showFront(status.state !== "playing");

  if (status.state === "failed") {
    showProblem("The game has stopped", "Reload to play on. Your settings are kept.", status.message);
  } else if (status.state === "playing" && status.room) {
    chooseRoom(status.room);
  } else if (status.state === "ready" && status.code === "version") {
    showUpdated();
  } else if (status.state === "ready") {
    if (status.code === "password") passwordField.hidden = false;
    if (status.message) showNotice(status.message, status.code === "password" ? passwordInput : null);
    if (previous.state === "playing") forgetJoinInLink();
  }
  joinIfReady();
}

async function onServer(next, wasDown) {
  showServer(next);
  if (!next) return;
  info = next;
  passwordField.hidden = !info.password;
  showRooms(info.rooms);
  joinIfReady();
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
  if (isJoinSent || status.state === "joining" || !checkFields()) return;
  fillPhoneScreen();
  isWaitingToJoin = true;
  joinIfReady();
});
form.addEventListener("input", (event) => {
  // The game must not start under someone who is still typing.
  if (event.target.type !== "radio") isWaitingToJoin = false;
  showNotice("");
  joinIfReady();
});
// The game takes a join only from the front, so a new link in mid-game starts the page afresh.
addEventListener("hashchange", () => (front.hidden ? location.reload() : followLink()));

form.hidden = false;
offerCopy(chosenRoom);
offerFullScreen(canvas);
followLink();
// On a phone, a focused field would cover the page with a keyboard.
if (matchMedia("(pointer: fine)").matches) (nameInput.value ? playButton : nameInput).focus();

const refreshServer = watchServer(() => !front.hidden && !form.hidden, onServer);
watchStatus(onStatus);
startGame(showDownload).catch(onStartFailure);
