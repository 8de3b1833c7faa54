"""Saves a picture of the pages, each game and its replay in real browsers, and says how many bytes a visit takes.

It finds the server and the bundle as the tests do.
"""

import argparse
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from harness.browser import Browser
from harness.game import Game
from harness.network import LINK, Network, isolate
from harness.page import Page
from harness.pictures import is_scene, wait_for_scene
from harness.screen import Screen
from harness.server import Server
from harness.waiting import wait_for

DESKTOP = (1280, 720)
SIDEWAYS = (844, 390)
UPRIGHT = (390, 760)
# Room for the browser's own bars.
BARS = 160
ROOMS = ("deathmatch", "flight", "crypt")
# Enough for the camera to settle, and for the last shaders to compile.
SETTLING_FRAMES = 12
# Long enough for bots to score, which puts marks on the timeline.
RECORDED_S = 30


def _save(browser: Browser, file: Path) -> None:
    browser.picture().save(file)
    print(file, flush=True)


def desktop(network: Network, server: Server, work: Path, folder: Path) -> None:
    browser = Browser(work, (DESKTOP[0], DESKTOP[1] + BARS))
    browser.emulate(*DESKTOP, is_phone=False)
    page = Page(browser)
    game = Game(page, server)
    for visit in "first", "second":
        before = network.received_bytes()
        page.open(f"{LINK}#room=deathmatch&name=Ada&autopilot")
        wait_for_scene(page)
        print(f"{visit} visit: {network.received_bytes() - before:,} bytes until the first shooter frame")
        game.leave()

    page.open(LINK)
    page.wait_for_status(state="ready")
    for room in ROOMS:
        with server.bots(room, 3):
            if room == ROOMS[0]:
                page.wait_for_text(".occupied", "3/16")
                page.fill("#name", "Grace")
                page.wait_for_frames(SETTLING_FRAMES)
                _save(browser, folder / "desktop-page.png")
            page.play("Grace", room)
            wait_for_scene(page)
            page.wait_for_frames(SETTLING_FRAMES)
            _save(browser, folder / f"desktop-{room}.png")
        game.leave()
    browser.close()


def phone(network: Network, server: Server, work: Path, folder: Path) -> None:
    browser = Browser(work, (SIDEWAYS[0], UPRIGHT[1] + BARS), scale=2)
    browser.emulate(*UPRIGHT, is_phone=True)
    # With no window manager, full screen would only move the picture.
    browser.before_each_page("Element.prototype.requestFullscreen = async () => {}")
    page = Page(browser)
    page.open(LINK)
    page.wait_for_status(state="ready")
    page.browser.js("document.getElementById('name').value = 'Ada'")

    def save_both_ways(name: str) -> None:
        for way, size in ("upright", UPRIGHT), ("sideways", SIDEWAYS):
            browser.emulate(*size, is_phone=True)
            page.wait_for_frames(SETTLING_FRAMES)
            _save(browser, folder / f"phone-{way}-{name}.png")

    game = Game(page, server)
    for room in ROOMS:
        with server.bots(room, 3):
            if room == ROOMS[0]:
                page.wait_for_text(".occupied", "3/16")
                save_both_ways("page")
            browser.tap(f'#rooms input[value="{room}"]')
            browser.tap("#play")
            wait_for_scene(page)
            browser.tap("#game")
            save_both_ways(room)
        game.leave()
    browser.close()


def watching(network: Network, server: Server, work: Path, folder: Path) -> None:
    """The page of matches, each game's replay and a live room, on a desktop and on a phone."""
    browser = Browser(work, (DESKTOP[0], UPRIGHT[1] + BARS))
    page = Page(browser)

    def save_each_size(name: str) -> None:
        for device, size in ("desktop", DESKTOP), ("phone-upright", UPRIGHT), ("phone-sideways", SIDEWAYS):
            browser.emulate(*size, is_phone=size != DESKTOP)
            # The game shows the controls of the device that was last used.
            if size == UPRIGHT and page.is_shown("#game"):
                browser.tap("#game")
            page.wait_for_frames(SETTLING_FRAMES)
            _save(browser, folder / f"{device}-{name}.png")
        browser.emulate(*DESKTOP, is_phone=False)

    with ExitStack() as bots, ThreadPoolExecutor() as pool:
        for room in ROOMS:
            bots.enter_context(server.bots(room, 3))
        replays = list(pool.map(lambda room: server.record(room, RECORDED_S), ROOMS))
        page.open(f"{LINK}matches")
        browser.js("document.querySelector('details').open = true")
        save_each_size("matches")
        page.open(f"{LINK}#room=deathmatch&spectate")
        wait_for_scene(page, "watching")
        save_each_size("live")

    for room, replay in zip(ROOMS, replays):
        page.follow("#nothing")
        page.wait_for_status(state="ready")
        page.follow(f"#replay={replay}&at=3")
        page.wait_for_status(state="watching")
        page.screen.press("space")
        save_each_size(f"replay-{room}")
    browser.close()


def firefox(network: Network, server: Server, work: Path, folder: Path) -> None:
    """Firefox has no driver in Debian, so the server and the screen are the only witnesses."""
    screen = Screen(*DESKTOP, home=work)
    preferences = {
        "webgl.force-enabled": "true",
        "termsofuse.bypassNotification": "true",
        "datareporting.policy.dataSubmissionEnabled": "false",
        "browser.aboutwelcome.enabled": "false",
    }
    (work / "user.js").write_text(
        "".join(f'user_pref("{key}", {value});\n' for key, value in preferences.items())
    )
    size = ["--width", str(DESKTOP[0]), "--height", str(DESKTOP[1])]
    command = ["firefox-esr", "--profile", str(work), *size, f"{LINK}#room=deathmatch&name=Fox&autopilot"]
    process = subprocess.Popen(command, env=screen.environment, stderr=subprocess.DEVNULL)
    try:
        wait_for("Firefox's autopilot to score", lambda: server.player("Fox").get("points"), patience_s=900)
        wait_for("Firefox to draw the game", lambda: is_scene(screen.picture()))
        print(f"Firefox plays over {wait_for('its seat', lambda: server.player('Fox'))['transport']}")
    finally:
        screen.picture().save(folder / "firefox.png")
        process.terminate()
        process.wait()
        screen.close()
    print(folder / "firefox.png")


def main() -> None:
    parts = {part.__name__: part for part in (desktop, phone, watching, firefox)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the pictures")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="the browsers to run")
    arguments = parser.parse_args()
    isolate()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        work = Path(temporary)
        network = Network(work)
        server = Server(network.host, work, config=None)
        server.start("--name", "Friday night", "--idle-seconds", "0")
        for name in arguments.only:
            (work / name).mkdir()
            parts[name](network, server, work / name, arguments.folder)
        server.stop()


if __name__ == "__main__":
    main()
