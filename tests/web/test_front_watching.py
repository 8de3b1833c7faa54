"""The page's links to replays and to live rooms, against a mock of the game and of the server."""

from pathlib import Path
from urllib.parse import quote

from harness.mock_site import MockSite, open_ready, report, room
from harness.page import Page
from harness.server import Json
from harness.waiting import wait_for


def wait_for_watch(page: Page, number: int = 1) -> Json:
    wait_for("the page to ask to watch", lambda: len(page.observed("watches")) >= number)
    watches: list[Json] = page.observed("watches")
    assert len(watches) == number and page.observed("joins") == []
    return watches[-1]


def test_a_replays_link_needs_no_name_follows_a_pause_and_goes_on_leaving(page: Page, site: MockSite) -> None:
    page.open(f"{site.url}#replay=one.sortie&at=12.5")
    assert wait_for_watch(page) == {"replay": "one.sortie", "at": 12.5, "password": ""}
    report(page, state="opening", progress=0.25)
    assert (page.text("#watch"), page.text(".loading")) == ("Replay\none.sortie", "Downloading 25%")
    assert not any(page.is_shown(selector) for selector in ("#rooms", "#name", "#password"))

    report(page, state="watching", seconds=20, paused=False)
    assert not page.is_shown("#front") and page.hash() == "#replay=one.sortie&at=12.5"
    report(page, state="watching", seconds=21, paused=True)
    page.browser.driver.refresh()
    assert wait_for_watch(page)["at"] == 21

    report(page, state="watching")
    report(page, state="ready")
    assert page.browser.driver.current_url == site.url
    assert page.is_shown("#rooms") and page.text("#play") == "PLAY"


def test_each_room_can_be_watched_and_back_and_a_new_link_need_no_reload(page: Page, site: MockSite) -> None:
    site.info["rooms"].insert(0, room("a&b c", "yard", "Ada", mode="deathmatch", seats=1))
    open_ready(page, site.url)
    assert page.text(".room-watch").split("\n") == ["Watch"] * len(site.info["rooms"])
    assert page.browser.js("return document.getElementById('matches').getAttribute('href')") == "matches"

    page.browser.click(".room.full .room-watch")
    assert wait_for_watch(page) == {"room": "a&b c", "password": ""}
    assert page.hash() == "#room=a%26b+c&spectate"
    report(page, state="watching")
    page.follow("#replay=two.sortie&at=soon")
    assert wait_for_watch(page, 2) == {"replay": "two.sortie", "at": 0, "password": ""}

    report(page, state="watching")
    page.browser.driver.back()
    assert wait_for_watch(page, 3)["room"] == "a&b c"
    page.browser.driver.back()
    page.wait_for_status(state="ready")
    assert page.is_shown("#rooms") and len(page.observed("watches")) == 3


def test_a_watcher_is_asked_for_a_password_and_a_failure_stays_text(page: Page, site: MockSite) -> None:
    markup = "<img src=x><b>"
    site.info["password"] = True
    page.open(f"{site.url}#replay={quote(markup)}")
    page.wait_for_text("#notice", "needs a password")
    assert page.observed("watches") == []
    page.screen.type("sesame\n")
    assert wait_for_watch(page) == {"replay": markup, "at": 0, "password": "sesame"}

    report(page, state="ready", message=f"There is no {markup}.")
    assert page.text(".card").count(markup) == 2
    assert page.browser.js("return document.querySelectorAll('.card img, .card b').length") == 0
    page.browser.click("#play")
    assert wait_for_watch(page, 2)["replay"] == markup
    assert "sesame" not in page.hash() + "".join(site.requests)

    page.browser.click("#show-rooms")
    page.wait_for_status(state="ready")
    assert page.is_shown("#rooms") and page.hash() == ""


def test_a_file_is_picked_or_dropped_with_no_password(page: Page, site: MockSite, tmp_path: Path) -> None:
    site.info["password"] = True
    open_ready(page, site.url)
    huge, small = tmp_path / "huge.sortie", tmp_path / "small.sortie"
    with huge.open("wb") as sparse:
        sparse.truncate(300_000_000)
    small.write_bytes(bytes(5))

    page.pick_file(huge)
    page.wait_for_text("#notice", "up to 256 MiB")
    page.pick_file(small)
    assert wait_for_watch(page) == {"file": "small.sortie", "bytes": 5}

    report(page, state="watching")
    drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["abc"], "dropped.sortie"));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.getElementById("game").dispatchEvent(event);
        return event.defaultPrevented;"""
    assert page.browser.js(drop)
    assert wait_for_watch(page, 2) == {"file": "dropped.sortie", "bytes": 3}
