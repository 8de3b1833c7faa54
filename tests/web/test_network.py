"""Play over each transport, and what strangers on the network can and cannot do to it."""

import base64
import socket
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random

import pytest

from harness.capture import Capture, capturing
from harness.game import Game
from harness.network import PUBLIC_ADDRESS, PUBLIC_PORT, STRANGER_ADDRESSES, VISITOR_ADDRESS, Network
from harness.waiting import PATIENCE_S, wait_for

PASSWORD = "correct-horse-battery"
UPGRADE = (
    f"GET /v1/play HTTP/1.1\r\nHost: {PUBLIC_ADDRESS}:{PUBLIC_PORT}\r\n"
    f"Origin: http://{PUBLIC_ADDRESS}:{PUBLIC_PORT}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
).encode()


def frame(payload: bytes, opcode: int = 2) -> bytes:
    """A client's WebSocket frame, under a mask of zeros."""
    length = bytes([128 + len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2, "big")
    return bytes([128 + opcode]) + length + bytes(4) + payload


def connect(source: str) -> socket.socket:
    return socket.create_connection((PUBLIC_ADDRESS, PUBLIC_PORT), PATIENCE_S, (source, 0))


def wait_until_closed(connection: socket.socket) -> None:
    with suppress(ConnectionError):
        while connection.recv(65536):
            pass


def test_with_udp_blocked_play_goes_over_the_websocket(game: Game, network: Network) -> None:
    with network.udp_blocked():
        game.join("crypt")
        with game.server.bots("crypt"):
            game.walk_out_of_the_crypt()
        assert (game.seat()["transport"], game.seat()["address"]) == ("websocket", VISITOR_ADDRESS)


def test_when_udp_is_cut_play_falls_back_and_later_returns(game: Game, network: Network) -> None:
    game.join("crypt")
    game.wait_for_transport("webrtc")
    interruptions = game.interruptions()
    with network.udp_blocked():
        game.wait_for_transport("websocket")
        game.walk_out_of_the_crypt()
    assert game.interruptions() == interruptions
    game.wait_for_transport("webrtc")


def send_junk(random: Random) -> None:
    starts = [
        b"",
        b"\x16\x03\x01",
        b"GET /",
        b"GET /app/../",
        b"GET /v1/play?",
        b"POST /v1/play HTTP/1.1\r\n\r\n",
    ]
    hello = frame(random.randbytes(32))
    in_tunnel = [
        b"",
        frame(b"text", opcode=1),
        frame(b""),
        frame(bytes(60000)),
        hello,
        hello + frame(bytes(200)),
    ]
    sources = cycle(STRANGER_ADDRESSES)
    for start in starts:
        with connect(next(sources)) as connection, suppress(ConnectionError):
            connection.sendall(start + random.randbytes(3000))
    for start in in_tunnel:
        with connect(next(sources)) as connection:
            connection.sendall(UPGRADE)
            assert connection.recv(4096).startswith(b"HTTP/1.1 101")
            with suppress(ConnectionError):
                connection.sendall(start + random.randbytes(3000))

    stun = b"\x00\x01\x00\x50\x21\x12\xa4\x42"
    dtls = [bytes([kind, 0xFE, 0xFD]) for kind in range(20, 24)]
    for source in (VISITOR_ADDRESS, *STRANGER_ADDRESSES):
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.bind((source, 0))
            for start in [b"", stun, *dtls] * 10:
                udp.sendto(
                    start + random.randbytes(random.choice((0, 12, 92, 1200))), (PUBLIC_ADDRESS, PUBLIC_PORT)
                )


def test_junk_and_half_open_handshakes_drop_nobody(game: Game) -> None:
    random = Random(1)
    game.join("crypt")
    game.wait_for_transport("webrtc")
    interruptions = game.interruptions()

    with game.server.bots("crypt"), ExitStack() as stack:
        send_junk(random)
        # Only a player has a data channel, so that junk comes from the player's own page.
        junk = [list(random.randbytes(random.randint(1, 1200))) for _ in range(20)]
        game.browser.js(
            "for (const bytes of arguments[0]) observed.channel.send(new Uint8Array(bytes))", junk
        )

        # They stop before the request, within it, after the upgrade, and after the first message of Noise.
        stages = cycle([b"", UPGRADE[:40], UPGRADE, UPGRADE + frame(random.randbytes(32))])
        half_open = [
            stack.enter_context(connect(source)) for source in islice(cycle(STRANGER_ADDRESSES), 500)
        ]
        for connection, stage in zip(half_open, stages):
            connection.sendall(stage)
        game.walk_out_of_the_crypt()
        for connection in half_open:
            wait_until_closed(connection)

    assert game.interruptions() == interruptions
    game.wait_for_transport("webrtc")


@pytest.fixture
def locked(game: Game) -> Iterator[Game]:
    """The server starts again with a password, under a page that stays open."""
    game.server.stop()
    game.server.start("--password", PASSWORD)
    yield game
    game.leave()
    game.server.stop()
    game.server.start()
    wait_for("the padlock to go", lambda: not game.page.is_shown("#padlock"))


def test_a_listener_learns_no_password(locked: Game, tmp_path: Path) -> None:
    game, page = locked, locked.page
    decoy = "a-string-that-is-sent-in-the-clear"
    with capturing(tmp_path / "join.pcap"):
        game.browser.driver.execute_async_script(
            """const [text, done] = arguments;
            const socket = new WebSocket(`ws://${location.host}/v1/play`);
            socket.onopen = () => socket.send(text);
            socket.onclose = () => done();""",
            decoy,
        )
        page.fill("#name", "Ada")
        page.fill("#password", f"not-{PASSWORD}")
        game.screen.press("Return")
        page.wait_for_status(state="ready", code="password")
        assert "password" in page.text("#notice")

        page.fill("#password", PASSWORD)
        game.join("crypt")
        game.wait_for_transport("webrtc")
        game.walk_out_of_the_crypt()

        replay = wait_for("the round's replay", lambda: game.server.replays("crypt"))[0]
        game.leave()
        page.follow(f"#replay={replay}")
        page.wait_for_status(state="watching", game="crypt")
        page.follow("#room=yard&spectate")
        page.wait_for_status(state="watching", room="yard")

    capture = Capture(tmp_path / "join.pcap")
    assert not any(decoy.encode() in stream for stream in capture.streams), "a browser masks what it sends"
    assert capture.holds(decoy.encode()), "the check must see through that mask"
    assert len(capture.messages) >= 10 and capture.datagrams, (
        "both joins, the play and both feeds must be there"
    )
    secret = PASSWORD.encode()
    for text in secret, secret.hex().encode(), base64.b64encode(secret), b'"token"', b'"resume"':
        assert not capture.holds(text)
    assert PASSWORD not in game.browser.js(
        "return JSON.stringify([localStorage, sessionStorage, location.href])"
    )
