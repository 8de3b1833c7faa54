"""Visits that start the game afresh. They come last, as the other tests share one start."""

from harness.game import Game
from harness.network import LINK, LINK_BY_NAME, Network
from harness.page import Page
from harness.server import Server
from harness.waiting import wait_for

# The page and the list of rooms are asked for again, the list every few seconds, and nothing else is.
MAX_SECOND_VISIT_BYTES = 200_000


def test_a_second_visit_has_the_settings_and_fetches_almost_nothing(game: Game, network: Network) -> None:
    game.join("crypt", "Grace")
    game.page.wait_for_status(name="Grace")
    game.leave()

    before = network.received_bytes()
    game.page.open(LINK)
    assert game.page.wait_for_status(state="ready")["name"] == "Grace"
    assert network.received_bytes() - before < MAX_SECOND_VISIT_BYTES
    assert game.page.value("#name") == "Grace"


def test_a_link_with_a_host_name_joins_over_webrtc_and_a_bot_plays(page: Page, server: Server) -> None:
    game = Game(page, server)
    game.name = "Linus"
    page.open(f"{LINK_BY_NAME}#room=crypt&name=Linus&autopilot")
    assert page.wait_for_status(state="playing", room="crypt")["name"] != "Linus"
    game.wait_for_transport("webrtc")
    wait_for("the autopilot to reach the door", lambda: game.points() > 0)
    game.leave()
