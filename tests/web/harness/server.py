"""The real server and its bots, on the host's machine."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .network import SERVER_ADDRESS, SERVER_PORT, Machine
from .waiting import wait_for

ROOT = Path(__file__).parents[3]
FILES = ROOT / "tests/web/files"

_TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
PROGRAM = Path(os.environ.get("TEST_BINARIES", _TARGET / "debug")).absolute() / "sortie-server"
BUNDLE = Path(os.environ.get("TEST_WEB", _TARGET / "web")).absolute()

Json = dict[str, Any]


class Server:
    def __init__(self, machine: Machine, folder: Path, config: Path | None) -> None:
        assert PROGRAM.is_file(), f"there is no {PROGRAM}; build it, or set TEST_BINARIES to its folder"
        assert (BUNDLE / "index.html").is_file(), f"{BUNDLE} has no bundle; run make web, or set TEST_WEB"
        self._machine = machine
        self._folder = folder
        self._config_flags = ["--config", str(config)] if config else []
        self._process: subprocess.Popen[bytes] | None = None
        self.log_file = folder / "server.log"

    def start(self, *flags: str) -> None:
        command = self._command("--web", str(BUNDLE), "--log-format=json", *self._config_flags, *flags)
        with self.log_file.open("a") as log:
            self._process = process = subprocess.Popen(command, stdout=log, stderr=log)

        def is_healthy() -> bool:
            assert process.poll() is None, f"the server has exited:\n{self.log_file.read_text()}"
            return (
                subprocess.run(self._command("admin", "health"), check=False, capture_output=True).returncode
                == 0
            )

        wait_for("the server to start", is_healthy)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()

    def admin(self, *words: str) -> Json:
        run = subprocess.run(
            self._command("admin", "--json", *words), check=False, capture_output=True, text=True
        )
        assert run.returncode == 0, f"admin {words}: {run.stdout}{run.stderr}"
        answer: Json = json.loads(run.stdout)
        return answer

    def players(self) -> list[Json]:
        """Those who are connected."""
        return [player for player in self.admin("status")["players"] if not player["away"]]

    def player(self, name: str) -> Json:
        """That player's row of `admin status`, which is empty if they are not connected."""
        return next((player for player in self.players() if player["name"] == name), {})

    def events(self, message: str, **fields: object) -> list[Json]:
        """The lines of the log with that message and those fields."""
        lines = self.log_file.read_text().split("\n")[:-1]
        events = (json.loads(line) for line in lines if line.startswith("{"))
        return [event for event in events if event.items() >= (fields | {"message": message}).items()]

    def replays(self, room: str) -> list[str]:
        """The replays of that room's finished rounds, newest first."""
        matches = self.admin("matches", "--limit", "1000")["matches"]
        return [each["replay"] for each in matches if each["room"] == room and each["replay"]]

    def recording(self, room: str) -> str:
        """Waits for a round, and returns its replay. The room must be named after its mode or its map."""

        def unfinished() -> set[str]:
            files = {file.name for file in (self._folder / "data/replays").glob(f"*{room}*.sortie")}
            return files - set(self.replays(room))

        return max(wait_for("a round to be recorded", unfinished))

    def record(self, room: str, seconds: int) -> str:
        """Lets those who are in the room play for so long, ends the round, and returns the first replay."""
        replay = self.recording(room)
        time.sleep(seconds)
        self.admin("next", "--room", room)
        wait_for("the replay to be finished", lambda: replay in self.replays(room))
        return replay

    @contextmanager
    def bots(self, room: str, count: int = 2) -> Iterator[None]:
        """Desktop clients that play in that room, over UDP."""
        address = f"{SERVER_ADDRESS}:{SERVER_PORT}"
        command = self._command("bots", "--connect", address, "--room", room, "--count", str(count))
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

        def are_in() -> bool:
            assert process.poll() is None, "the bots have exited"
            seated = [(each["room"], each["kind"], each["transport"]) for each in self.players()]
            return seated.count((room, "bot", "udp")) == count

        try:
            wait_for("the bots to join", are_in)
            yield
            assert are_in(), "a desktop bot has dropped"
        finally:
            process.terminate()
            process.wait()

    def _command(self, *words: str) -> list[str]:
        return self._machine.command("env", f"SORTIE_DATA_DIR={self._folder / 'data'}", PROGRAM, *words)
