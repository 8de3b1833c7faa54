"""Each game, played with a real keyboard and mouse beside desktop bots."""

from harness.game import Game
from harness.pictures import green_share, wait_for_scene
from harness.waiting import wait_for


def test_crypt(game: Game) -> None:
    game.join("crypt")
    with game.server.bots("crypt"):
        wait_for_scene(game.page)
        game.wait_for_transport("webrtc")
        game.walk_out_of_the_crypt()


def test_flight(game: Game) -> None:
    def best_points() -> int:
        return max(int(player["points"]) for player in game.server.players())

    def rounds_over() -> int:
        return len(game.server.events("round over", room="flight", outcome="Ranked"))

    def points_in_a_new_round() -> int:
        game.server.admin("next", "--room", "flight")
        wait_for("the next round", lambda: best_points() == 0)
        earlier = rounds_over()
        wait_for(
            "the first star to be taken or left behind",
            lambda: game.points() > 0 or best_points() >= 2 or rounds_over() > earlier,
        )
        return int(wait_for("the player's seat", game.seat)["points"])

    game.join("flight")
    with game.server.bots("flight"):
        wait_for_scene(game.page)
        game.wait_for_transport("webrtc")
        wait_for("the plane to glide into the first star", lambda: points_in_a_new_round() > 0)
        with game.screen.holding("space"):
            wait_for("the plane to climb over it", lambda: points_in_a_new_round() == 0)


def test_shooter_on_a_map_that_it_downloads(game: Game) -> None:
    game.join("hall")
    wait_for("the map's green wall, far off", lambda: 0.005 < green_share(game.browser.picture()) < 0.1)
    with game.screen.holding("w"):
        wait_for("the wall to come close", lambda: green_share(game.browser.picture()) > 0.25)

    game.browser.click("#game")
    wait_for("pointer lock", lambda: game.browser.js("return document.pointerLockElement?.id") == "game")
    with game.server.bots("hall"), game.screen.holding("mouse"):
        wait_for("a kill", lambda: game.points() > 0)
        game.wait_for_transport("webrtc")


def test_the_yard_is_drawn(game: Game) -> None:
    with game.server.bots("yard"):
        game.join("yard")
        wait_for_scene(game.page)
        assert game.page.observed("maps")["yard.glb"] == 200
        assert "harbour.glb" not in game.page.observed("maps")
