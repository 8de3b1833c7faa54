"""An X server of a browser's own, with a real keyboard, a real mouse and a camera."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageGrab


class Screen:
    def __init__(self, width: int, height: int, home: Path) -> None:
        """`home` must be a short path, as Chromium makes a socket under it."""
        # With only its abstract socket, the display's number belongs to this network namespace.
        command = f"Xvfb -displayfd 1 -nolisten unix -noreset -screen 0 {width}x{height}x24".split()
        self._process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert self._process.stdout
        self._display = f":{int(self._process.stdout.readline())}"
        self.size = (width, height)
        self.environment = os.environ | {"DISPLAY": self._display, "HOME": str(home), "TMPDIR": str(home)}

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def xdotool(self, *words: str | int) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=120)

    def focus(self, window_class: str) -> None:
        """There is no window manager to give a window the keyboard."""
        self.xdotool("search", "--sync", "--onlyvisible", "--class", window_class, "windowfocus")

    def press(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def type(self, text: str) -> None:
        self.xdotool("type", "--", text)

    def click(self, x: int, y: int) -> None:
        self.xdotool("mousemove", x, y, "click", 1)

    @contextmanager
    def holding(self, key: str) -> Iterator[None]:
        """Holds a key, or the left mouse button for `mouse`."""
        device, name = ("mouse", "1") if key == "mouse" else ("key", key)
        self.xdotool(f"{device}down", name)
        try:
            yield
        finally:
            self.xdotool(f"{device}up", name)

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self._display).convert("RGB")
