"""The page's front, against a mock of the game and of the server."""

from collections.abc import Iterator

import pytest

from harness.browser import Browser
from harness.mock_site import MockSite, open_ready, report, room
from harness.page import Page
from harness.server import Json
from harness.waiting import wait_for


def wait_for_join(page: Page, number: int = 1) -> Json:
    wait_for("the page to ask for a seat", lambda: len(page.observed("joins")) >= number)
    joins: list[Json] = page.observed("joins")
    assert len(joins) == number
    return joins[-1]


def test_the_rooms_say_who_is_in_them_and_keep_up(page: Page, site: MockSite) -> None:
    open_ready(page, site.url)
    assert page.text("#server-name") == "Friday night"
    assert page.text(".room:has(:checked) label") == "Deathmatch foundry\nAda, Grace, Linus\n3/16"
    assert page.text(".room:last-child label") == "Campaign flight · sky\nA story in three chapters.\n0/16"
    assert not page.is_shown("#padlock") and not page.is_shown("#password")

    page.choose("flight")
    site.info["rooms"].append(room("duel", "yard", *"ABCDEFG", mode="deathmatch", seats=7))
    page.wait_for_text("#rooms", "duel deathmatch · yard\nA, B, C, D, E and 2 more\nFull")
    assert (
        page.browser.js("return document.activeElement.checked && document.activeElement.value") == "flight"
    )
    assert "Space" in page.text("#how-to-play")

    site.info["rooms"].append(room("saga", "yard", mode="assault", campaign=True))
    page.wait_for_text(".room[data-mode=campaign]:last-child", "saga assault · yard\nA story in")


def test_the_team_modes_and_survival_have_a_title_a_summary_and_a_picture(page: Page, site: MockSite) -> None:
    site.info["rooms"] += [
        room("team-deathmatch", "harbour"),
        room("ctf", "citadel"),
        room("survival", "yard"),
    ]
    open_ready(page, site.url)
    for mode, text in [
        ("team-deathmatch", "Team deathmatch harbour\nTwo teams race for kills.\n0/16"),
        ("ctf", "Capture the flag citadel\nBring their flag home to yours.\n0/16"),
        ("survival", "Survival yard\nHold out for one more wave.\n0/16"),
    ]:
        row = f".room[data-mode={mode}]"
        assert page.text(f"{row} label") == text
        style = f"getComputedStyle(document.querySelector('{row}'))"
        assert f"{mode}.svg" in page.browser.js(f"return {style}.getPropertyValue('--art')")


def test_play_may_be_pressed_by_keyboard_while_the_game_downloads(page: Page, site: MockSite) -> None:
    site.may_finish_download.clear()
    page.open(site.url)
    page.wait_for_text("#rooms", "Assault")
    wait_for("the bar to show half of the download", lambda: round(page.value("#progress") or 0, 2) == 0.4)

    page.screen.press("Return")
    page.wait_for_text("#notice", "Pick a name")
    page.screen.type("Ada")
    page.screen.press("shift+Tab", "Down", "Return")
    page.wait_for_text("#play", "STARTING")
    assert page.observed("joins") == []

    site.may_finish_download.set()
    expected = {"name": "Ada", "room": "flight", "password": "", "autopilot": False, "remember_name": True}
    assert wait_for_join(page) == expected
    assert page.is_shown("#front")
    report(page, state="playing")
    assert not page.is_shown("#front")
    assert page.browser.js("return document.activeElement.id") == "game"


def test_a_link_joins_at_once_and_leaves_the_remembered_name(page: Page, site: MockSite) -> None:
    open_ready(page, site.url)
    report(page, state="ready", name="Ada")

    page.open(f"{site.url}#room=crypt&name=Zo%C3%AB+B&autopilot")
    expected = {"name": "Zoë B", "room": "crypt", "password": "", "autopilot": True, "remember_name": False}
    assert wait_for_join(page) == expected

    open_ready(page, f"{site.url}#room=CRYPT")
    assert (page.value("#name"), page.value("#rooms :checked"), page.observed("joins")) == (
        "Ada",
        "crypt",
        [],
    )


def test_a_password_is_asked_for_and_goes_only_to_the_game(page: Page, site: MockSite) -> None:
    site.info["password"] = True
    open_ready(page, f"{site.url}#name=Ada")
    page.wait_for_text("#notice", "needs a password")
    assert page.is_shown("#padlock") and page.observed("joins") == []

    page.screen.type("sesame\n")
    assert wait_for_join(page)["password"] == "sesame"
    report(page, state="ready", code="password", message="The password is wrong.")
    assert page.text("#notice") == "The password is wrong."
    page.screen.type("sesame 2\n")
    assert wait_for_join(page, 2)["password"] == "sesame 2"

    kept = page.browser.js(
        "return JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])"
    )
    assert "sesame" not in kept + "".join(site.requests)


def test_whatever_the_server_says_stays_text(page: Page, site: MockSite) -> None:
    markup = "<img src=x><b>"
    site.info["name"] = markup
    site.info["rooms"].append(room(markup, markup, markup, "שלום", mode="__proto__"))
    open_ready(page, site.url)
    report(page, state="ready", message=markup)
    assert page.text(".card").count(markup) == 5
    assert page.browser.js("return document.querySelectorAll('.card img, .card b').length") == 0
    assert page.text(".room:last-child .room-people bdi").split("\n") == [markup, "שלום"]


def test_the_link_is_copied_with_no_clipboard_api(page: Page, site: MockSite) -> None:
    open_ready(page, site.url)
    assert page.browser.js("return navigator.clipboard") is None
    page.browser.click("#copy-link")
    page.browser.click("#name")
    page.screen.press("ctrl+v")
    assert (
        wait_for("the link to be pasted", lambda: page.value("#name")) == f"{site.url}#room=deathmatch"[:40]
    )


def test_a_download_that_is_cut_short_is_reported_and_tried_again(page: Page, site: MockSite) -> None:
    site.cuts_download = True
    page.open(site.url)
    page.wait_for_text("#problem", "The download failed")
    site.cuts_download = False
    page.browser.click("#reload")
    page.wait_for_text("#progress-step", "Ready")


def test_a_module_that_does_not_compile_is_reported(page: Page, site: MockSite) -> None:
    site.module = b"\0asm\x7f\0\0\0"
    page.open(site.url)
    page.wait_for_text("#problem", "This browser cannot run the game")


def test_a_server_that_goes_down_and_comes_back_updated_is_reported(page: Page, site: MockSite) -> None:
    open_ready(page, site.url)
    site.is_down = True
    page.wait_for_text("#server-state", "not answering")
    site.app, site.is_down = "app/2", False
    page.wait_for_text("#problem", "The server has been updated")


def test_a_crash_in_mid_game_is_reported(page: Page, site: MockSite) -> None:
    page.open(f"{site.url}#name=Ada")
    wait_for_join(page)
    report(page, state="playing")
    report(page, state="failed", message="The graphics card was reset.")
    assert "The game has stopped" in page.text("#problem") and "was reset" in page.text("#problem")
    assert page.is_shown("#reload")


@pytest.fixture
def devices(page: Page) -> Iterator[Browser]:
    yield page.browser
    page.browser.devtools("Emulation.clearDeviceMetricsOverride")
    page.browser.devtools("Emulation.setTouchEmulationEnabled", enabled=False)
    page.browser.devtools("Emulation.setScriptExecutionDisabled", value=False)


def test_play_is_in_view_at_every_size_with_many_rooms(page: Page, site: MockSite, devices: Browser) -> None:
    site.info |= {"name": "W" * 60, "password": True}
    site.info["rooms"] += [room(f"{'W' * 18}{n}", "yard", *["W" * 20] * 9, mode="assault") for n in range(40)]
    open_ready(page, site.url)
    for width, height in (320, 480), (390, 664), (568, 300), (844, 340), (768, 1024), (1920, 1080):
        devices.emulate(width, height, is_phone=width < 1000)
        hidden = devices.js("""
            return ["name", "password", "play", "copy-link", "progress", "matches"].filter((id) => {
                const box = document.getElementById(id).getBoundingClientRect();
                return document.elementFromPoint(box.right - 8, box.bottom - 3)?.closest("#" + id) == null;
            })""")
        assert hidden == [], (width, height)


def test_a_browser_with_scripts_off_is_told(page: Page, site: MockSite, devices: Browser) -> None:
    devices.devtools("Emulation.setScriptExecutionDisabled", value=True)
    page.open(site.url)
    assert page.text(".card").startswith("Sortie needs JavaScript")


def test_a_browser_with_no_webassembly_is_told_and_downloads_no_game(page: Page, site: MockSite) -> None:
    source = "delete window.WebAssembly"
    script = page.browser.devtools("Page.addScriptToEvaluateOnNewDocument", source=source)
    page.open(site.url)
    page.browser.devtools("Page.removeScriptToEvaluateOnNewDocument", **script)
    page.wait_for_text("#problem", "This browser has no WebAssembly")
    assert not any(path.endswith(("main.js", ".wasm")) for path in site.requests)


def test_a_browser_with_no_webgl2_is_told_and_downloads_no_game(
    site: MockSite, tmp_path_factory: pytest.TempPathFactory
) -> None:
    browser = Browser(tmp_path_factory.mktemp("browser"), (500, 400), "--disable-webgl2")
    try:
        page = Page(browser)
        page.open(site.url)
        page.wait_for_text("#problem", "This browser has no WebGL2")
        assert not any(path.endswith(("main.js", ".wasm")) for path in site.requests)
    finally:
        browser.close()


def test_the_button_fills_the_screen_and_gives_it_back(page: Page, site: MockSite) -> None:
    open_ready(page, site.url)
    page.browser.click("#full-screen")
    wait_for("the bars to go", lambda: page.browser.js("return innerHeight === outerHeight"))
    assert page.browser.is_full_screen()
    page.wait_for_frames(4)

    # The browser's notice of full screen may lie over the button, and would take a click.
    assert page.browser.js("return document.activeElement.id") == "full-screen"
    page.screen.press("space")
    wait_for("the window to come back", lambda: not page.browser.is_full_screen())
    page.browser.leave_full_screen()
