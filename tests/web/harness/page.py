"""The game's page, as a visitor uses it."""

from pathlib import Path
from typing import Any

from .browser import Browser
from .server import FILES, Json
from .waiting import wait_for


class Page:
    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.screen = browser.screen
        for script in "observer.js", "slow-frames.js":
            browser.before_each_page((FILES / script).read_text())

    def open(self, url: str) -> None:
        """Loads the page afresh, even where only the part after `#` differs."""
        self.browser.driver.get("about:blank")
        self.browser.driver.get(url)

    def observed(self, name: str) -> Any:
        """What files/observer.js has noted under that name."""
        return self.browser.js("return observed[arguments[0]]", name)

    def status(self) -> Json:
        status: Json = self.observed("status")
        return status

    def assert_no_problem(self) -> None:
        assert not self.text("#problem"), f"the page says: {self.text('#problem')}"

    def wait_for_status(self, **fields: object) -> Json:
        def matching() -> Json | None:
            status = self.status()
            self.assert_no_problem()
            return status if status.items() >= fields.items() else None

        return wait_for(f"a status with {fields}", matching)

    def wait_for_frames(self, count: int) -> None:
        """Waits until the browser has drawn that many more frames, in each of which the game has run."""
        for _ in range(count):
            self.browser.driver.execute_async_script("requestAnimationFrame(arguments[0])")

    def text(self, selector: str) -> str:
        """The text of the elements that a visitor can see."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((element) => element.checkVisibility()).map((element) => element.innerText).join("\\n")"""
        return str(self.browser.js(script, selector))

    def wait_for_text(self, selector: str, text: str) -> None:
        wait_for(f"{selector} to say {text!r}", lambda: text in self.text(selector))

    def is_shown(self, selector: str) -> bool:
        return bool(
            self.browser.js("return document.querySelector(arguments[0])?.checkVisibility()", selector)
        )

    def value(self, selector: str) -> Any:
        return self.browser.js("return document.querySelector(arguments[0])?.value", selector)

    def hash(self) -> str:
        """The `#` in the address bar, and what follows it."""
        return str(self.browser.js("return location.hash"))

    def follow(self, link: str) -> None:
        """Changes the part from the `#` on, which loads nothing."""
        self.browser.js("location.hash = arguments[0]", link)

    def fill(self, selector: str, text: str) -> None:
        wait_for(f"{selector} to show", lambda: self.is_shown(selector))
        self.browser.click(selector)
        self.screen.press("ctrl+a", "BackSpace")
        self.screen.type(text)
        wait_for(f"{selector} to hold what was typed", lambda: self.value(selector) == text)

    def pick_file(self, file: Path) -> None:
        """Stands in for the system's dialogue."""
        self.browser.driver.find_element("id", "file").send_keys(str(file))

    def choose(self, room: str) -> None:
        selector = f'#rooms input[value="{room}"]'
        wait_for(f"the room {room} to be listed", lambda: self.is_shown(selector))
        self.browser.click(selector)
        wait_for(f"the room {room} to be chosen", lambda: self.value("#rooms :checked") == room)

    def play(self, name: str, room: str) -> None:
        """Fills the form in and presses Play, with the real mouse and keyboard."""
        self.choose(room)
        if self.value("#name") != name:
            self.fill("#name", name)
        self.browser.click("#play")
        self.wait_for_status(state="playing", room=room)
