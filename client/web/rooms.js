// The list of rooms, and which one is chosen. Whatever the server or a player wrote goes in as text.

import { watchHash } from "./link.js";
import { MODES, howToPlay } from "./modes.js";

/** The names that a room lists before it says how many more there are. */
const MAX_NAMES = 5;

const list = document.getElementById("rooms");
const template = document.getElementById("room");

let rooms = [];
/** The name of the chosen room. One from a link may be in another case of letters, or not exist. */
let chosen = "";

function isolated(text) {
  return Object.assign(document.createElement("bdi"), { textContent: text });
}

/** A campaign's own `mode` is that of its present stage. */
function listedMode(room) {
  return room.campaign ? "campaign" : room.mode;
}

function describePeople(room) {
  const { names, players } = room;
  if (names.length === 0) return [MODES.get(listedMode(room))?.summary ?? ""];
  const shown = names.slice(0, MAX_NAMES);
  const parts = shown.flatMap((name) => [", ", isolated(name)]).slice(1);
  return players > shown.length ? [...parts, ` and ${players - shown.length} more`] : parts;
}

function fillRow(row, room) {
  const isNamedAfterMode = room.name === room.mode;
  const map = isolated(room.map.replaceAll("-", " "));
  row.dataset.mode = listedMode(room);
  row.classList.toggle("occupied", room.players > 0);
  row.querySelector("input").value = room.name;
  const title = MODES.get(room.name)?.title ?? room.name;
  row.querySelector(".room-name").textContent = title;
  row.querySelector(".room-game").replaceChildren(isNamedAfterMode ? "" : `${room.mode} · `, map);
  row.querySelector(".room-people").replaceChildren(...describePeople(room));

  const seats = row.querySelector(".room-seats");
  const isFull = room.players >= room.max_players;
  seats.textContent = isFull ? "Full" : `${room.players}/${room.max_players}`;
  row.classList.toggle("full", isFull);
  seats.setAttribute("aria-label", `${room.players} of ${room.max_players} seats taken`);

  const watch = row.querySelector(".room-watch");
  watch.href = watchHash({ room: room.name });
  watch.setAttribute("aria-label", `Watch ${title}`);
}

function showChoice() {
  const index = rooms.findIndex((room) => room.name.toLowerCase() === chosen.toLowerCase());
  list.querySelectorAll("input").forEach((input, each) => (input.checked = each === index));
  // The arrow keys choose a room, so Tab need stop only at that room's link.
  list.querySelectorAll(".room-watch").forEach((watch, each) => (watch.tabIndex = each === index ? 0 : -1));
  document.getElementById("how-to-play").replaceChildren(...howToPlay(rooms[index]?.mode));
}

/** The room that a friend most likely means: the busiest that has a seat, or else the first. */
function busiestRoom() {
  const open = rooms.filter((room) => room.players < room.max_players);
  return open.sort((one, other) => other.players - one.players)[0] ?? rooms[0];
}

/** Rows are changed in place, so that a refresh costs nobody their focus or their place in the list. */
export function showRooms(latest) {
  if (JSON.stringify(latest) === JSON.stringify(rooms)) return;
  const isFirst = rooms.length === 0;
  rooms = latest;
  while (list.children.length > rooms.length) list.lastElementChild.remove();
  while (list.children.length < rooms.length) list.append(template.content.firstElementChild.cloneNode(true));
  rooms.forEach((room, index) => fillRow(list.children[index], room));
  chosen ||= busiestRoom()?.name ?? "";
  showChoice();
  const row = list.querySelector(":checked")?.closest(".room");
  if (isFirst && row) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

export function chooseRoom(name) {
  chosen = name;
  showChoice();
}

export function chosenRoom() {
  return chosen;
}

list.addEventListener("change", (event) => chooseRoom(event.target.value));
