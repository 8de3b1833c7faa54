"""A gamepad, through a stand-in for the browser's list of them."""

from harness.game import Game
from harness.server import FILES
from harness.waiting import wait_for

# Its index in the standard mapping.
PAD_RIGHT = 15


def test_a_gamepad_walks_out_of_the_crypt(game: Game) -> None:
    def step() -> bool:
        for is_pressed in True, False:
            game.browser.js("setPadButton(...arguments)", PAD_RIGHT, is_pressed)
            game.page.wait_for_frames(2)
        return game.points() > 0

    assert game.browser.js("return !isSecureContext && Array.isArray(navigator.getGamepads())")
    game.browser.js((FILES / "gamepad.js").read_text())
    try:
        game.join("crypt")
        assert game.points() == 0
        wait_for("the knight to reach the door", step)
    finally:
        game.browser.js("unplugPad()")
