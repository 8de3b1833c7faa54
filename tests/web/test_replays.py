"""Replays and live rooms, in the real game."""

from pathlib import Path
from urllib.request import urlretrieve

from harness.game import Game
from harness.network import LINK
from harness.page import Page
from harness.pictures import green_share, wait_for_scene
from harness.server import Server
from harness.waiting import wait_for

RECORDED_S = 4


def test_a_replay_from_the_page_of_matches_is_drawn_and_obeys_its_keys(
    page: Page, server: Server, tmp_path: Path
) -> None:
    with server.bots("hall"):
        replay = server.record("hall", RECORDED_S)
    link = f'a[href="./#replay={replay}"]'

    def is_listed() -> bool:
        page.open(f"{LINK}matches")
        return page.is_shown(link)

    wait_for("the match to be listed", is_listed)
    page.browser.click(link)
    wait_for("the game's page", lambda: page.is_shown("#stage"))
    page.wait_for_status(state="watching", game="shooter")
    assert page.observed("joins") == []

    # A step back pauses, wherever the replay has got to.
    page.screen.press("comma")
    page.wait_for_status(paused=True)
    page.screen.press("Left")
    page.wait_for_status(seconds=0)
    wait_for("the wall of the host's own map", lambda: green_share(page.browser.picture()) > 0.005)
    page.screen.press("Right")
    end = wait_for("a skip forward", lambda: page.status()["seconds"])
    assert end >= RECORDED_S - 1 and page.hash() == f"#replay={replay}&at={end}"
    assert page.browser.js("return document.pointerLockElement") is None

    page.follow(f"#replay={replay}&at=2")
    assert page.wait_for_status(state="watching", paused=False)["seconds"] >= 2

    page.follow("#replay=../<b>gone.sortie")
    page.wait_for_text("#notice", "no such replay")

    whole, damaged = tmp_path / "whole.sortie", tmp_path / "damaged.sortie"
    urlretrieve(f"{LINK}v1/replays/{replay}", whole)
    damaged.write_bytes(b"not" + whole.read_bytes())
    page.pick_file(damaged)
    page.wait_for_text("#notice", "Cannot play damaged.sortie: it is not a Sortie replay.")
    page.pick_file(whole)
    page.wait_for_status(state="watching", game="shooter")
    page.follow("#room=hall")
    page.wait_for_status(state="ready")


def test_a_spectator_sees_a_live_room_and_takes_no_seat(game: Game) -> None:
    page = game.page

    def spectators() -> list[str]:
        return [each["room"] for each in game.server.admin("status")["spectators"]]

    game.browser.click('.room-watch[href^="#room=flight"]')
    page.wait_for_status(state="watching", room="flight", game=None)
    with game.server.bots("flight"):
        wait_for_scene(page, "watching")
        assert spectators() == ["flight"]
        assert [player["kind"] for player in game.server.players()] == ["bot", "bot"]

        # "Stop watching" is the last in the menu.
        for key in "Escape", "Up", "Return":
            game.screen.press(key)
            page.wait_for_frames(3)
        page.wait_for_status(state="ready")
    wait_for("the feed to close", lambda: spectators() == [])
    assert page.is_shown("#rooms") and page.hash() == ""
