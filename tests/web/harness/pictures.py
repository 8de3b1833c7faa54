"""Judging what the screen shows."""

from PIL import Image

from .page import Page
from .waiting import wait_for


def _colours(picture: Image.Image) -> list[tuple[int, tuple[int, ...]]]:
    """How many pixels have each colour, at 16 levels a channel."""
    counted = picture.point(lambda level: level & 0xF0).getcolors(16**3) or []
    return [(count, colour) for count, colour in counted if isinstance(colour, tuple)]


def is_scene(picture: Image.Image) -> bool:
    """Whether the middle is shaded scenery. A blank canvas is not, even with a HUD or a loading screen on it."""
    width, height = picture.size
    middle = picture.crop((width // 5, height // 4, width * 4 // 5, height * 3 // 4))
    counts = [count for count, _ in _colours(middle)]
    return len(counts) > 40 and max(counts) < 0.6 * sum(counts)


def green_share(picture: Image.Image) -> float:
    greens = (count for count, (red, green, blue) in _colours(picture) if green > max(red, blue) + 48)
    return sum(greens) / (picture.width * picture.height)


def wait_for_scene(page: Page, state: str = "playing") -> None:
    page.wait_for_status(state=state, phase="playing")
    wait_for("the game's scene to be drawn", lambda: is_scene(page.browser.picture()))
