"""Measures the figures in docs/performance.md, and OpenArena's beside them where that is installed."""

import argparse
import json
import operator
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import frames, ours, plot
from bench.ours import Figures

Run = Callable[[], Figures]

PARTS = ["deathmatch", "tick", "rooms", "overload", "crowd", "idle", "replays", "frames"]
PLAYERS = [16, 32, 64, 96, 128, 160]
SECONDS = 60
CROWD_SECONDS = 300
PAIRS = 5
FRAME_TURNS = 2
BOUNDS: dict[str, Callable[[float, float], bool]] = {"at most": operator.le, "at least": operator.ge}


def row(what: str, value: float, bound: str = "", target: float = 0) -> None:
    verdict = f"{bound} {target:.4g}: {'met' if BOUNDS[bound](value, target) else 'MISSED'}" if bound else ""
    print(f"  {what:<48}{value:>9.4g}  {verdict}", flush=True)


def ratio(what: str, top: Run, bottom: Run, bound: str = "", target: float = 0) -> None:
    """Of two ticks. A shared machine's speed drifts by a fifth, so they take turns and the median counts."""
    pairs = [(top()["tick_ms_mean"], bottom()["tick_ms_mean"]) for _ in range(PAIRS)]
    row(what, statistics.median(above / below for above, below in pairs), bound, target)
    print("   ", ", ".join(f"{above:g} / {below:g} ms = {above / below:.3g}" for above, below in pairs))


def has_peer() -> bool:
    is_installed = all(Path("/usr/games", it).exists() for it in ("openarena", "openarena-server"))
    if not is_installed:
        print("OpenArena is left out; `scripts/install-packages peer` installs it.")
    return is_installed


def peer(flags: str, seconds: int = SECONDS) -> Figures:
    script = Path(__file__).with_name("openarena.py")
    command = [sys.executable, str(script), "--seconds", str(seconds), *flags.split()]
    figures: Figures = json.loads(subprocess.check_output(command))
    return figures


def deathmatch(program: Path, theirs: Figures | None) -> None:
    print("Deathmatch with 24 bots and one client")
    us = ours.deathmatch(program, 24, 1, SECONDS)
    row("CPU, % of a core", us["cpu_percent"])
    row("the same with the client and no bots", ours.deathmatch(program, 0, 1, SECONDS)["cpu_percent"])
    row("peak memory, MiB", us["peak_rss_mib"])
    row("down, kB/s", us["down_bytes_per_s"] / 1000)
    row("up, kB/s", us["up_bytes_per_s"] / 1000, "at most", 5)
    row("snapshots a second", us["snapshots_per_s"])
    if theirs:
        row("OpenArena's CPU, % of a core", theirs["cpu_percent_of_core"])
        row("the same with no bots and no client", peer("--bots 0")["cpu_percent_of_core"])
        row("its CPU for a frame, ms", theirs["cpu_ms_per_frame"])
        row("its peak memory, MiB", theirs["peak_rss_mib"])
        row("its down, kB/s", theirs["down_bytes_per_s"] / 1000)
        row("its up, kB/s", theirs["up_bytes_per_s"] / 1000)
        row("its snapshots a second", theirs["snapshots_per_s"])
        for target in (1 / 5, 1 / 10):
            row("our share of its CPU", us["cpu_percent"] / theirs["cpu_percent_of_core"], "at most", target)
        row("of its memory", us["peak_rss_mib"] / theirs["peak_rss_mib"], "at most", 1 / 3)
        row("of its bytes down", us["down_bytes_per_s"] / theirs["down_bytes_per_s"], "at most", 1 / 2)


def tick(program: Path, theirs: Figures | None, picture: Path) -> None:
    print("One room on one thread")
    ticks = {}
    for players in PLAYERS:
        ticks[players] = ours.tick(program, players)
        print(f"  {players:>3} players:", *(f"{name} {value:g}," for name, value in ticks[players].items()))
    small, full, large = ticks[16], ticks[128], ticks[160]
    frame_ms = theirs["cpu_ms_per_frame"] if theirs else None
    if frame_ms:
        row("128 players: mean, in OpenArena's frames", full["tick_ms_mean"] / frame_ms, "at most", 2)
    row("128 players: 99th percentile over mean", full["tick_ms_p99"] / full["tick_ms_mean"], "at most", 2)
    row("128 players: down, kB/s", full["down_bytes_per_s"] / 1000, "at most", 30)
    row("128 players: stalest entity, ms", full["stale_ms_max"], "at most", 100)
    sixteen = partial(ours.tick, program, 16)
    ratio("160 players over 16: tick", partial(ours.tick, program, 160), sixteen, "at most", 15)
    ratio("ten rooms of 16 over one: tick", partial(sixteen, rooms=10), sixteen)
    row("160 players over 16: memory", large["peak_rss_mib"] / small["peak_rss_mib"], "at most", 10)
    plot.draw(ticks, frame_ms, picture)
    print(f"  The plot is {picture}")


def rooms(program: Path) -> None:
    print("32 rooms of 16 players")
    one, two = (partial(ours.tick, program, 16, rooms=32, threads=threads) for threads in (1, 2))
    ratio("the tick on one thread over that on two", one, two, "at least", 1.7)
    ratio("on two threads over that in two processes", two, partial(ours.tick_apart, program, 16, rooms=16))


def overload(program: Path) -> None:
    print("A flight room beside a room that needs three times its tick, on two threads")
    us = ours.overload(program, SECONDS)
    row("the heavy room's load, in threads", us["heavy_load"])
    row("its snapshots a second", us["heavy_snapshots_per_s"])
    row("the flight room's snapshots a second", us["flight_snapshots_per_s"], "at least", 29)
    row("the slowest status, ms", us["status_ms_max"], "at most", 1000)
    row("the slowest join to either room, ms", us["join_ms_max"], "at most", 1000)


def crowd(program: Path) -> None:
    print("128 clients over UDP in one deathmatch, for five minutes")
    us = ours.deathmatch(program, 0, 128, CROWD_SECONDS)
    row("dropped, or lost and resumed", 128 - us["joined"] + us["dropped"] + us["resumes"], "at most", 0)
    row("snapshots a second, to whoever got fewest", us["snapshots_per_s_min"], "at least", 29)
    row("down, kB/s", us["down_bytes_per_s"] / 1000)
    row("kills", us["kills"])
    row("CPU, % of a core", us["cpu_percent"])
    row("peak memory, MiB", us["peak_rss_mib"])


def idle(program: Path) -> None:
    print("The default rooms, with nobody in them")
    us = ours.idle(program, SECONDS)
    row("CPU, % of a core", us["cpu_percent"], "at most", 0.5)
    row("peak memory, MiB", us["peak_rss_mib"])


def replays(program: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="sortie-bench-") as folder:

        def record(mode: str, guards: int, minutes: int) -> tuple[Figures, Figures]:
            file = Path(folder, f"{mode}-{minutes}.sortie")
            flags = f"--mode {mode} --players 16 --npcs {guards} --threads 1 --seconds {60 * minutes}"
            return ours.bench(program, *flags.split(), "--record", file), ours.bench(program, "--seek", file)

        for mode, guards in (("deathmatch", 0), ("assault", 32)):
            print(f"Ten minutes of {mode}, with 16 players and {guards} guards")
            short, short_viewer = record(mode, guards, 10)
            row("the tick with no recording, ms", short["unrecorded_tick_ms_mean"])
            row("recording adds, %", short["recording_adds_percent"], "at most", 5)
            row("encoding off the tick, ms for each second", short["encode_ms_per_s"])
            row("the replay, MB", short["replay_bytes"] / 1e6, "at most", 5)
        print("An hour of that assault")
        long, long_viewer = record("assault", 32, 60)
        row("the replay, MB", long["replay_bytes"] / 1e6)
        row("opening it, ms", long_viewer["open_ms"])
        row("the mean seek, ms", long_viewer["seek_ms_mean"])
        row("the slowest seek, ms", long_viewer["seek_ms_max"], "at most", 200)
        for who, hour, ten_minutes in (("recorder", long, short), ("viewer", long_viewer, short_viewer)):
            row(f"the {who}'s peak memory, MiB", hour["peak_rss_mib"])
            row(
                "over that for ten minutes",
                hour["peak_rss_mib"] / ten_minutes["peak_rss_mib"],
                "at most",
                1.1,
            )


def frame_times(client: Path, pictures: Path) -> None:
    """The programs take turns, with OpenArena first and last, as a shared machine's speed drifts."""
    print(f"The median frame at {frames.SIZE} on Mesa's software renderer, in ms", flush=True)
    pictures.mkdir(parents=True, exist_ok=True)
    is_compared = has_peer()
    theirs: list[float] = []
    us: dict[str, list[float]] = {scene: [] for scene in frames.SCENES}

    def time_peer() -> None:
        if is_compared:
            flags = f"--bots {frames.PEER_BOTS} --warmup 3 --draw {frames.SIZE}"
            theirs.append(peer(flags, frames.SECONDS)["frame_ms_median"])

    time_peer()
    for _ in range(FRAME_TURNS):
        for scene, flags in frames.SCENES.items():
            us[scene].append(frames.median_ms(client, flags, pictures / f"{scene.split()[-1]}.png"))
        time_peer()
    for scene, times in ({"OpenArena": theirs} | us).items():
        if times:
            row(f"{scene} ({', '.join(f'{ms:.0f}' for ms in times)})", statistics.median(times))
    for scene, times in us.items() if theirs else ():
        row(
            f"{scene}, in OpenArena's frames",
            statistics.median(times) / statistics.median(theirs),
            "at most",
            3,
        )
    print(f"  The last frame of each is in {pictures}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--server", type=Path, default="target/release/sortie-server", help="a release build")
    parser.add_argument("--client", type=Path, default="target/release/sortie", help="one too, for frames")
    parser.add_argument("--out", type=Path, default="target", help="the folder for the plot and pictures")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="default all")
    args = parser.parse_args()
    program, theirs = args.server.resolve(), None
    if {"deathmatch", "tick"} & set(args.only) and has_peer():
        theirs = peer("--bots 24 --client --snaps 31")
    parts: dict[str, Callable[[], None]] = {
        "deathmatch": lambda: deathmatch(program, theirs),
        "tick": lambda: tick(program, theirs, args.out / "tick.svg"),
        "rooms": lambda: rooms(program),
        "overload": lambda: overload(program),
        "crowd": lambda: crowd(program),
        "idle": lambda: idle(program),
        "replays": lambda: replays(program),
        "frames": lambda: frame_times(args.client.resolve(), args.out / "frames"),
    }
    for name in args.only:
        parts[name]()


main()
