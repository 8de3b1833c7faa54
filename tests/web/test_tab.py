"""The game among the rest of the browser: shortcuts, sound, other tabs and other sites."""

from harness.game import Game
from harness.mock_site import MockSite
from harness.network import LINK
from harness.waiting import wait_for

# Twice the silence after which a server gives a player up.
HIDDEN_S = 10


def test_no_game_key_triggers_a_shortcut(game: Game) -> None:
    game.join("crypt")
    game.browser.js("observed.keys = []")
    # Left to a browser, these move the focus, scroll, and open its search.
    keys = {"Tab": "Tab", "space": "Space", "F3": "F3", "Up": "ArrowUp", "Down": "ArrowDown", "z": "KeyZ"}
    game.screen.press(*keys)
    # F3 has opened an overlay, which a second press in the same frame would leave over the later tests.
    game.page.wait_for_frames(2)
    game.screen.press("F3")
    wait_for("the keys to arrive", lambda: len(game.page.observed("keys")) > len(keys))
    assert game.page.observed("keys") == [[code, True] for code in (*keys.values(), "F3")]
    assert game.browser.js("return document.hasFocus() && document.activeElement.id") == "game"


def test_sound_runs_after_a_click_and_the_games_tracks_are_fetched(game: Game) -> None:
    game.join("crypt")
    wait_for("a running audio context", lambda: "running" in game.page.observed("sounds"))
    expected = {"crypt_ambience.ogg": 200, "crypt_music.ogg": 200}
    wait_for("the tracks", lambda: expected.items() <= game.page.observed("tracks").items())
    assert all(name.endswith(".ogg") for name in game.page.observed("tracks"))


def test_a_hidden_tab_keeps_its_seat(game: Game) -> None:
    game.join("crypt")
    joins = len(game.server.events("joined", player=game.name))

    with game.browser.another_tab():
        until = wait_for("the seat", game.seat)["seconds"] + HIDDEN_S
        wait_for("the hidden tab to stay seated", lambda: game.seat().get("seconds", 0) > until)

    wait_for(
        "the tab to be shown again", lambda: game.page.observed("visibility")[-2:] == ["hidden", "visible"]
    )
    game.browser.click("#game")
    game.walk_out_of_the_crypt()
    assert len(game.server.events("joined", player=game.name)) == joins


def test_a_game_that_loses_its_graphics_says_so_and_gives_up_its_seat(game: Game) -> None:
    game.join("crypt")
    joins = len(game.server.events("joined", player=game.name))
    game.browser.js(
        "document.querySelector('#game').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()"
    )
    # The page has a problem from here on, at which `wait_for` would give up.
    game.page.wait_for_frames(60)
    assert "The game has stopped" in game.page.text("#problem")
    assert (game.seat(), len(game.server.events("joined", player=game.name))) == ({}, joins)
    game.page.open(LINK)


def test_a_name_of_markup_stays_text(game: Game) -> None:
    name = "<script>x=1</script>"
    game.join("crypt", name)
    with game.browser.another_tab():
        # The list of rooms needs no game, so this tab's download is held up for good.
        game.browser.devtools("Fetch.enable", patterns=[{"urlPattern": "*.wasm"}])
        game.browser.driver.get(LINK)
        game.page.wait_for_text(".room-people", name)
        assert game.browser.js("return [document.querySelector('#front script'), window.x]") == [None, None]


def test_another_site_can_neither_join_nor_frame_the_game(game: Game, site: MockSite) -> None:
    opens_tunnel = """const [url, done] = arguments;
        const socket = new WebSocket(url.replace("http", "ws") + "v1/play");
        socket.onopen = () => done(true);
        socket.onerror = () => done(false);"""
    driver = game.browser.driver
    assert driver.execute_async_script(opens_tunnel, LINK)

    site.pages["/trap"] = f'<iframe src="{LINK}#name=Victim" onload="document.title = `loaded`"></iframe>'
    with game.browser.another_tab():
        driver.get(f"{site.url}trap")
        assert not driver.execute_async_script(opens_tunnel, LINK)
        wait_for("the frame", lambda: driver.title == "loaded")
        driver.switch_to.frame(0)
        assert game.browser.js("return [location.protocol, document.getElementById('game')]") == [
            "chrome-error:",
            None,
        ]

        driver.switch_to.default_content()
        posts_join = """const [url, done] = arguments;
            fetch(url + "v1/join", { method: "POST", body: '{"version": 2}' }).then(() => done(true), () => done(false));"""
        assert not driver.execute_async_script(posts_join, LINK)
    assert game.server.players() == []
