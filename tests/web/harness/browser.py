"""Debian's Chromium, in a window on a screen of its own."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image
from selenium.webdriver import Chrome, ChromeOptions, ChromeService

from .screen import Screen
from .waiting import PATIENCE_S, wait_for

_FLAGS = [
    # Chromium's sandbox cannot be set up inside the tests' namespaces, where it reaches only their own pages.
    "--no-sandbox",
    "--use-angle=gl",
    "--ignore-gpu-blocklist",
    # On a busy machine, the software renderer can take longer over a shader than the watchdog allows.
    "--disable-gpu-watchdog",
    # The address bar's menus are pages of their own, which take seconds to draw and are never opened.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
    "--force-prefers-reduced-motion",
    "--window-position=0,0",
    # With no name server, each lookup would wait for its timeout.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.example, EXCLUDE 203.0.113.*",
    # An unoptimised module is too large for the cache of a small disk.
    "--disk-cache-size=2000000000",
]
# The driver adds these, which would make the browser unlike a player's.
_UNWANTED_FLAGS = [
    "enable-automation",
    "disable-background-timer-throttling",
    "disable-backgrounding-occluded-windows",
]


def _find(program: str) -> str:
    path = shutil.which(program)
    assert path, f"there is no {program}; run scripts/install-packages browsers"
    return path


class Browser:
    def __init__(self, folder: Path, size: tuple[int, int], *flags: str, scale: int = 1) -> None:
        """The size is in CSS pixels, each of which is `scale` pixels of the screen wide."""
        self.screen = Screen(size[0] * scale, size[1] * scale, home=folder)
        self._scale = scale
        self._log_file = folder / "chromium.log"
        options = ChromeOptions()
        options.binary_location = _find("chromium")
        for flag in (
            *_FLAGS,
            f"--window-size={size[0]},{size[1]}",
            f"--user-data-dir={folder}/profile",
            "--enable-logging",
            f"--log-file={self._log_file}",
            f"--force-device-scale-factor={scale}",
            *flags,
        ):
            options.add_argument(flag)
        options.add_experimental_option("excludeSwitches", _UNWANTED_FLAGS)
        options.add_experimental_option("prefs", {"credentials_enable_service": False})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.page_load_strategy = "eager"
        # Given both programs, Selenium never runs its manager, which would download a driver and send statistics.
        os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
        service = ChromeService(_find("chromedriver"), env=self.screen.environment)
        self.driver = Chrome(options, service)
        self.driver.command_executor.client_config.timeout = 2 * PATIENCE_S  # type: ignore[union-attr]
        self.driver.set_script_timeout(PATIENCE_S)
        self.screen.focus("chromium")
        self._console: list[str] = []
        self.driver.get("about:blank")
        self._bars_height = self.js("return outerHeight - innerHeight")

    def close(self) -> None:
        self.driver.quit()
        self.screen.close()

    def js(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.driver.execute_cdp_cmd(command, parameters)

    @contextmanager
    def another_tab(self) -> Iterator[None]:
        """Opens a tab in front of the present one, and closes it afterwards."""
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        try:
            yield
        finally:
            self.driver.close()
            self.driver.switch_to.window(first)

    def before_each_page(self, script: str) -> None:
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)

    def emulate(self, width: int, height: int, *, is_phone: bool) -> None:
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=self._scale,
            mobile=is_phone,
        )
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=is_phone)

    def is_full_screen(self) -> bool:
        return bool(self.js("return document.fullscreenElement !== null"))

    def leave_full_screen(self) -> None:
        """Waits for the browser's bars to come back, as they move all that is under them."""
        self.js("if (document.fullscreenElement) return document.exitFullscreen()")
        wait_for("the bars", lambda: self.js("return outerHeight - innerHeight") == self._bars_height)

    def console(self) -> list[str]:
        """Every line so far, each after its level."""
        lines = self.driver.execute("getLog", {"type": "browser"})["value"]
        self._console += (f"{line['level']} {line['message']}" for line in lines)
        return self._console

    def own_log(self) -> list[str]:
        """What the browser's own processes have logged, such as why one of them has died."""
        lines = self._log_file.read_text(errors="replace").splitlines()
        return [
            line for line in lines if line.startswith("[") and ":CONSOLE" not in line and "dbus" not in line
        ]

    def picture(self) -> Image.Image:
        """The page, as the screen shows it."""
        width, height = self.js("return [innerWidth, innerHeight]")
        return self.screen.picture().crop((*self._on_screen(0, 0), *self._on_screen(width, height)))

    def click(self, selector: str) -> None:
        """Clicks an element with the real mouse."""
        self.screen.click(*self._on_screen(*self._middle(selector)))

    def tap(self, selector: str) -> None:
        """Touches an element with an emulated finger."""
        x, y = self._middle(selector)
        self.devtools("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def _middle(self, selector: str) -> tuple[float, float]:
        x, y = self.js(
            """const element = document.querySelector(arguments[0]);
            element.scrollIntoView({ block: "nearest" });
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];""",
            selector,
        )
        return x, y

    def _on_screen(self, x: float, y: float) -> tuple[int, int]:
        top = 0 if self.is_full_screen() else self._bars_height
        return round(x * self._scale), round((y + top) * self._scale)
