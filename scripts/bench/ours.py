"""Measures Sortie's server: as a process on loopback, and through its own `bench`. Linux only."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Figures = dict[str, float]

WARM_UP_S = 10
# The peer plays with no limit either. A round's end would be ten seconds with no fighting.
ENDLESS_DEATHMATCH = "tuning.shooter.deathmatch = { kill_limit = 10000, time_limit_ticks = 216000 }"


@dataclass
class Served:
    """A server that is running."""

    program: Path
    pid: int
    address: str

    def cpu_seconds(self) -> float:
        """Of every thread, in user space and the kernel."""
        utime, stime = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(utime) + int(stime)) / os.sysconf("SC_CLK_TCK")

    def cpu_percent(self, seconds: float) -> float:
        """Of one core, over the coming seconds."""
        cpu, start = self.cpu_seconds(), time.monotonic()
        time.sleep(seconds)
        return 100 * (self.cpu_seconds() - cpu) / (time.monotonic() - start)

    def peak_rss_mib(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def played_by(self, clients: int, seconds: int) -> Figures:
        """What the clients report, and what they cost the server once they are all playing."""
        flags = f"bots --json --connect {self.address} --count {clients} --seconds {WARM_UP_S + seconds + 1}"
        with subprocess.Popen([self.program, *flags.split()], stdout=subprocess.PIPE) as bots:
            time.sleep(WARM_UP_S)
            cost = {"cpu_percent": self.cpu_percent(seconds), "peak_rss_mib": self.peak_rss_mib()}
            report: Figures = json.loads(bots.communicate()[0])
        return report | cost


@contextmanager
def serve(program: Path, flags: str, config: str = "") -> Iterator[Served]:
    with tempfile.TemporaryDirectory(prefix="sortie-bench-") as name:
        folder = Path(name)
        (folder / "sortie.toml").write_text(config)
        flags += " --bind 127.0.0.1 --port 0 --seed 1 --log-format json --config sortie.toml --data-dir ."
        with (folder / "log").open("w") as log:
            process = subprocess.Popen([program, *flags.split()], cwd=folder, stderr=log)
        try:
            yield Served(program, process.pid, listening_address(process, folder / "log"))
        finally:
            process.terminate()
            process.wait()


def listening_address(server: "subprocess.Popen[bytes]", log: Path) -> str:
    while server.poll() is None:
        for line in log.read_text().split("\n")[:-1]:
            if (event := json.loads(line))["message"] == "listening":
                return str(event["address"])
        time.sleep(0.1)
    raise SystemExit(f"The server stopped:\n{log.read_text()}")


def deathmatch(program: Path, fill_ins: int, clients: int, seconds: int) -> Figures:
    seats = fill_ins + clients
    flags = f"--mode deathmatch --map yard --max-players {seats} --bots {seats}"
    with serve(program, flags, ENDLESS_DEATHMATCH) as server:
        return server.played_by(clients, seconds)


def idle(program: Path, seconds: int) -> Figures:
    with serve(program, "") as server:
        time.sleep(WARM_UP_S)
        return {"cpu_percent": server.cpu_percent(seconds), "peak_rss_mib": server.peak_rss_mib()}


def tick(program: Path, players: int, rooms: int = 1, threads: int = 1) -> Figures:
    """With two guards for each player. The memory is that of the server and all its clients together."""
    flags = f"--players {players} --npcs {2 * players} --rooms {rooms} --threads {threads}"
    return bench(program, *flags.split())


def bench(program: Path, *flags: str | Path) -> Figures:
    """What the server's own `bench` reports, with the process's peak memory."""
    command = ["/usr/bin/time", "--format=%M", program, "bench", "--json", *flags]
    done = subprocess.run(command, capture_output=True, check=True, text=True)
    report = json.loads(done.stdout)
    figures: Figures = report.pop("phases", {}) | report
    return figures | {"peak_rss_mib": int(done.stderr.split()[-1]) / 1024}


def overload(program: Path, seconds: int) -> Figures:
    command = [str(program), "bench", "--json", "--overload", "--seconds", str(seconds)]
    figures: Figures = json.loads(subprocess.check_output(command))
    return figures


def tick_apart(program: Path, players: int, rooms: int) -> Figures:
    """The slower of two processes at once, with that many rooms each: the best that two cores can do here."""
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(tick, program, players, rooms) for _ in range(2)]
    return max((run.result() for run in runs), key=lambda figures: figures["tick_ms_mean"])
