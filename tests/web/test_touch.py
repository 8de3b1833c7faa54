"""The shooter on a phone, played with several real touches at once."""

from collections.abc import Iterator

import pytest

from harness.browser import Browser
from harness.game import Game
from harness.pictures import green_share
from harness.waiting import wait_for

WIDTH, HEIGHT = 640, 340
# This is more than the game draws, so it stretches its canvas, and must still find the fingers on it.
PIXEL_RATIO = 3
# The most pixels that the game draws for each CSS pixel.
DRAWN_RATIO = 2
# The frames that the game is given to lay its controls out after a resize.
LAYOUT_FRAMES = 4

Point = tuple[float, float]

LEFT_THUMB = (110, 240)
RIGHT_THUMB = (380, 110)
FIRE_BUTTON = (WIDTH - 108, HEIGHT - 112)
# A drag of this length turns the view by nearly a right angle.
TURN_PX = 200


class Fingers:
    """Touches that enter the browser as a touch screen's do."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._down: dict[int, Point] = {}

    def land(self, finger: int, point: Point) -> None:
        self._down[finger] = point
        self._send("touchStart", self._down)

    def drag(self, finger: int, right: float, down: float) -> None:
        x, y = self._down[finger]
        self._down[finger] = (x + right, y + down)
        self._send("touchMove", self._down)

    def lift(self, finger: int) -> None:
        self._send("touchEnd", {finger: self._down.pop(finger)})

    def cancel(self) -> None:
        if self._down:
            self._down.clear()
            self._send("touchCancel", {})

    def _send(self, kind: str, touches: dict[int, Point]) -> None:
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in touches.items()]
        self._browser.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)


@pytest.fixture
def fingers(game: Game) -> Iterator[Fingers]:
    """Joins the hall, whose spawns face a green wall, and makes the browser a phone."""
    game.join("hall")
    game.browser.devtools("Emulation.setTouchEmulationEnabled", enabled=True)
    fingers = Fingers(game.browser)
    # A touch frees the mouse. While it is locked, a resize can be reported as its movement, which turns the view.
    fingers.land(0, LEFT_THUMB)
    game.page.wait_for_frames(LAYOUT_FRAMES)
    wait_for("the mouse to be freed", lambda: game.browser.js("return !document.pointerLockElement"))
    fingers.cancel()
    screen = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": PIXEL_RATIO, "mobile": True}
    game.browser.devtools("Emulation.setDeviceMetricsOverride", **screen)
    # The first tap fills the screen. The game must have laid its controls out before the next.
    fingers.land(0, LEFT_THUMB)
    fingers.lift(0)
    wait_for("the game to fill the screen", game.browser.is_full_screen)
    canvas_width = "return document.getElementById('game').width"
    wait_for("the canvas to fit", lambda: game.browser.js(canvas_width) == WIDTH * DRAWN_RATIO)
    game.page.wait_for_frames(LAYOUT_FRAMES)
    yield fingers
    fingers.cancel()
    game.browser.devtools("Emulation.setTouchEmulationEnabled", enabled=False)
    game.browser.devtools("Emulation.clearDeviceMetricsOverride")
    game.browser.leave_full_screen()


def test_touches_move_turn_and_fire(game: Game, fingers: Fingers) -> None:
    def green() -> float:
        return green_share(game.browser.picture())

    wait_for("the green wall, far off", lambda: 0.005 < green() < 0.1)
    # The left thumb stays down throughout, so each of the others is a second touch.
    fingers.land(0, LEFT_THUMB)

    fingers.land(1, RIGHT_THUMB)
    fingers.drag(1, TURN_PX, 0)
    wait_for("the view to turn from the wall", lambda: green() < 0.001)
    fingers.lift(1)

    fingers.land(1, FIRE_BUTTON)
    fingers.drag(1, -TURN_PX, 0)
    wait_for("the fire button to aim back at the wall", lambda: green() > 0.005)
    fingers.lift(1)

    fingers.drag(0, 0, -60)
    wait_for("the wall to come close", lambda: green() > 0.2)
    fingers.drag(0, 0, 60)

    assert game.points() == 0
    with game.server.bots("hall"):
        fingers.land(1, FIRE_BUTTON)
        wait_for("a kill", lambda: game.points() > 0)
    assert game.browser.js("return document.pointerLockElement") is None
