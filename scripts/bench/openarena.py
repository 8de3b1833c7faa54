#!/usr/bin/env python3
"""Measure OpenArena (ioquake3) as a peer baseline and print one JSON line.

Runs a dedicated free-for-all server full of bots in a fresh network namespace that has only
loopback. With --client, a real client follows the leading bot and its traffic is counted. With
--draw, that client draws the game as it is installed, on Mesa's software renderer, and its frames are timed.

Needs Linux, root or unprivileged user namespaces, and the Debian packages openarena-server and
iproute2; a client also needs openarena, xvfb and libgl1-mesa-dri.

The server has 64 slots, but the fixed heap of Debian's game module (0.8.8) is full at 25 bots.

Reading the figures:
- The engine counts whole milliseconds, so sv_fps 60 is a 16 ms frame (62.5 Hz). Snapshots leave
  on frame boundaries: --snaps 30 gives every third frame (20.8/s), --snaps 31 every second.
- CPU includes bot AI, choosing each bot's visible entities, and the engine's busy-wait of up to
  1 ms before each frame (--bots 0 shows that floor). Bots' snapshots are never encoded or sent.
- The "paused" figures are for bots that stand still: no AI, but no movement or combat either.
- On a busy machine run it under `nice -n -10`, and check that loops_per_s is near 62.5.
- Loopback has no latency or loss, which is the best case for delta compression.
"""

import argparse
import json
import os
import re
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

SERVER = ("127.0.0.1", 27960)
RELAY = ("127.0.0.1", 27961)
SV_FPS = 60
FRAME_SECONDS = (1000 // SV_FPS) / 1000
IP_UDP_HEADER_BYTES = 28
BOT_NAMES = ["Sarge", "Grism", "Major", "Grunt", "Kyonshi", "Merman", "Sergei", "Penguin"]

Cvars = dict[str, object]
Figures = dict[str, object]

# These go on the command line, to override the master server that Debian's launcher sets there.
OFFLINE: Cvars = {"net_enabled": 1, "net_ip": "127.0.0.1", "cl_motd": 0} | {
    f"sv_master{n}": "" for n in range(1, 6)
}
SERVER_CVARS: Cvars = {
    "net_port": SERVER[1],
    "sv_fps": SV_FPS,
    "sv_maxclients": 64,
    "sv_pure": 0,
    "vm_game": 0,
    "sv_lanForceRate": 1,  # lifts the bandwidth cap for local clients; `snaps` still applies
    "g_gametype": 0,
    "fraglimit": 0,
    "timelimit": 0,
    "g_doWarmup": 0,
    "bot_nochat": 1,
    "sv_floodProtect": 0,
}
CLIENT_CVARS: Cvars = {
    "net_port": 27962,
    "rate": 90000,
    "cl_maxpackets": 60,
    "cl_voip": 0,
    "r_mode": -1,
    "r_fullscreen": 0,
    "cl_renderer": "opengl1",
    "s_initsound": 0,
    "com_introplayed": 1,
    "vm_cgame": 0,
    "vm_ui": 0,
    "name": "Viewer",
}
# For a client whose picture does not matter.
CHEAP_PICTURE: Cvars = {
    "com_maxfps": 60,
    "r_picmip": 5,
    "r_vertexLight": 1,
    "cg_forceModel": 1,
    "cg_draw2D": 0,
}


def spawn(stack: ExitStack, command: list[str], home: Path) -> "subprocess.Popen[bytes]":
    """Start a process that logs to home/log and is ended when the stack closes."""
    (home / ".openarena/baseoa").mkdir(parents=True, exist_ok=True)
    env = {"PATH": os.defpath, "HOME": str(home), "DISPLAY": ":0", "SDL_VIDEODRIVER": "x11"}
    with (home / "log").open("wb") as log:
        process = subprocess.Popen(
            command, env=env, cwd=home, bufsize=0, stdin=subprocess.PIPE, stdout=log, stderr=log
        )
    stack.callback(process.wait)
    stack.callback(process.kill)
    return process


class Engine:
    """A server or client process, driven through its console."""

    def __init__(self, stack: ExitStack, home: Path, program: str, cvars: Cvars, start: str):
        settings = [f'+set {name} "{value}"' for name, value in (OFFLINE | cvars).items()]
        config = home / ".openarena/baseoa/autoexec.cfg"
        config.parent.mkdir(parents=True)
        config.write_text("".join(line[1:] + "\n" for line in settings))
        offline = " ".join(settings[: len(OFFLINE)])
        self.process = spawn(stack, [f"/usr/games/{program}", *f"{offline} {start}".split()], home)
        self.home = home

    def log(self) -> str:
        return (self.home / "log").read_text(errors="replace")

    def wait_for(self, text: str, since: int = 0) -> str:
        deadline = time.monotonic() + 90
        while text not in (output := self.log()[since:]):
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{self.home.name} never printed {text!r}:\n{self.log()[-2000:]}")
            time.sleep(0.02)
        return output

    def run(self, command: str) -> str:
        """Run a console command and return what was logged meanwhile."""
        assert self.process.stdin
        since = len(self.log())
        self.process.stdin.write(f"{command}; echo command-done\n".encode())
        return self.wait_for("command-done", since)

    def main_loops(self) -> int:
        return int(re.findall(r"frame:(\d+)", self.run("com_speeds 1; wait 3; com_speeds 0"))[-1])

    def proc(self, name: str) -> str:
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    def cpu_seconds(self) -> float:
        utime, stime = self.proc("stat").rpartition(")")[2].split()[11:13]
        return (int(utime) + int(stime)) / os.sysconf("SC_CLK_TCK")


def relay(sock: socket.socket, traffic: Counter[str]) -> None:
    """Forward datagrams between the client and the server, counting them."""
    client = RELAY
    while True:
        data, sender = sock.recvfrom(65536)
        down = sender == SERVER
        client = client if down else sender
        sock.sendto(data, client if down else SERVER)
        traffic["down_packets" if down else "up_packets"] += 1
        traffic["down_bytes" if down else "up_bytes"] += len(data) + IP_UDP_HEADER_BYTES
        # A fragmented snapshot sets the sequence's top bit; count only the piece at offset 0.
        if down and (data[3] < 0x80 or data[4:6] == b"\0\0"):
            traffic["snapshots"] += 1


def join(
    stack: ExitStack, root: Path, server: Engine, args: argparse.Namespace, traffic: Counter[str]
) -> Engine:
    """Connect a real client through the relay and have it follow the leading bot."""
    sock = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    sock.bind(RELAY)
    threading.Thread(target=relay, args=(sock, traffic), daemon=True).start()
    width, height = (args.draw or "320x240").split("x")
    # Only the abstract socket, private to the namespace: a desktop's display :0 is left alone.
    xvfb = f"Xvfb :0 -nolock -nolisten tcp -nolisten unix -screen 0 {width}x{height}x24"
    spawn(stack, xvfb.split(), root / "xvfb")
    time.sleep(2)
    cvars = CLIENT_CVARS | {"snaps": args.snaps, "r_customwidth": width, "r_customheight": height}
    cvars |= {"com_maxfps": 0} if args.draw else CHEAP_PICTURE
    client = Engine(stack, root / "client", "openarena", cvars, f"+connect {RELAY[0]}:{RELAY[1]}")
    server.wait_for("ClientBegin: 0\n")
    # Unless its frames are timed it stops drawing, so that acknowledgements are prompt. The input keeps changing.
    client.run(f"r_norefresh {int(not args.draw)}; team follow1; +left; +forward")
    server.wait_for("n\\Viewer\\t\\3")  # team 3 is the spectators
    return client


def measure(server: Engine, seconds: float, traffic: Counter[str]) -> Figures:
    loops, since = server.main_loops(), len(server.log())
    cpu, counts, start = server.cpu_seconds(), traffic.copy(), time.monotonic()
    time.sleep(seconds)
    cpu, counts, elapsed = server.cpu_seconds() - cpu, traffic - counts, time.monotonic() - start
    kills = re.findall(r"^Kill: (\d+) ", server.log()[since:], re.MULTILINE)
    return {
        "cpu_ms_per_frame": round(1000 * cpu / (elapsed / FRAME_SECONDS), 3),
        "cpu_percent_of_core": round(100 * cpu / elapsed, 1),
        # Well below 62.5, the server was starved and caught up by running frames in batches.
        "loops_per_s": round((server.main_loops() - loops) / elapsed, 1),
        "kills": len(kills),
    } | {f"{name}_per_s": round(count / elapsed, 1) for name, count in sorted(counts.items())}


def time_frames(client: Engine, seconds: float) -> Figures:
    """The engine prints each frame's whole milliseconds. The mean, by our own clock, is a check on them."""
    if "GL_RENDERER: llvmpipe" not in client.log():
        sys.exit(f"the client is not on Mesa's software renderer:\n{client.log()[-2000:]}")
    client.run("con_notifytime 0; com_speeds 1")  # or those lines would be drawn too
    since, cpu, start = len(client.log()), client.cpu_seconds(), time.monotonic()
    time.sleep(seconds)
    times = [int(ms) for ms in re.findall(r"frame:\d+ all: *(\d+)", client.log()[since:])]
    return {
        "frame_ms_median": statistics.median(times),
        "frame_ms_mean": round(1000 * (time.monotonic() - start) / len(times), 1),
        "client_cpu_ms_per_frame": round(1000 * (client.cpu_seconds() - cpu) / len(times), 1),
    }


def benchmark(stack: ExitStack, args: argparse.Namespace) -> Figures:
    root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="openarena-")))
    traffic: Counter[str] = Counter()
    start = f"+set dedicated 1 +devmap {args.map}"  # devmap allows bot_pause and r_norefresh
    server = Engine(stack, root / "server", "openarena-server", SERVER_CVARS, start)
    server.wait_for("AAS initialized")
    client = join(stack, root, server, args, traffic) if args.client or args.draw else None
    for n in range(args.bots):
        # Each join restarts the bots' 100 ms think timers; joining faster gets the first dropped.
        output = server.run(f"addbot {BOT_NAMES[n % len(BOT_NAMES)]} 4 free 0 bot{n}; wait 10")
        if "BotAISetupClient failed" in output:
            sys.exit(f"the game module took only {n} bots:\n{output}")
    time.sleep(args.warmup)

    figures: Figures = {"peer": "openarena", "map": args.map, "bots": args.bots}
    if client and args.draw:
        return figures | time_frames(client, args.seconds)
    figures["game_module"] = "native" if "/qagame" in server.proc("maps") else "qvm"
    loops, began = client.main_loops() if client else 0, time.monotonic()
    figures |= {"seconds": args.seconds} | measure(server, args.seconds, traffic)
    if client:
        fps = (client.main_loops() - loops) / (time.monotonic() - began)
        figures |= {"snaps": args.snaps, "client_fps": round(fps, 1)}
    peak_kib = server.proc("status").partition("VmHWM:")[2].split()[0]
    figures["peak_rss_mib"] = round(int(peak_kib) / 1024, 1)
    if args.paused:
        server.run("bot_pause 1; wait 120")
        figures["paused"] = measure(server, args.paused, traffic)

    status = server.run("status")
    if len(re.findall(r" bot\d+ +\S*bot ", status)) != args.bots:
        sys.exit(f"not all {args.bots} bots are in the game:\n{status}")
    if client and "Viewer" not in status:
        sys.exit(f"the client was dropped:\n{client.log()[-2000:]}")
    if args.bots >= 8 and not figures["kills"]:
        sys.exit("the bots did not fight")
    return figures


def isolate() -> None:
    """Re-execute in a fresh network namespace, then bring up its loopback."""
    current = os.readlink("/proc/self/ns/net")
    if os.environ.setdefault("OPENARENA_OUTER_NETNS", current) == current:
        unshare = ["unshare", "--net"] + (["--map-root-user"] if os.geteuid() else [])
        os.execvp("unshare", [*unshare, sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bots", type=int, default=24, help="default 24")
    parser.add_argument("--map", default="czest1dm", help="default czest1dm")
    parser.add_argument("--seconds", type=int, default=20, help="time measured (default 20)")
    parser.add_argument("--warmup", type=int, default=10, help="seconds before that (default 10)")
    parser.add_argument("--paused", type=int, default=0, help="more seconds, with bot AI paused")
    parser.add_argument("--client", action="store_true", help="measure a real client's traffic")
    parser.add_argument("--draw", metavar="WIDTHxHEIGHT", help="time a real client's frames instead")
    parser.add_argument("--snaps", type=int, default=60, help="snapshots/s asked for (default 60)")
    args = parser.parse_args()
    if not 0 <= args.bots <= 63 or min(args.seconds - 1, args.warmup, args.paused) < 0:
        parser.error("--bots must be 0 to 63, --seconds positive, and no time negative")
    isolate()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGALRM):
        signal.signal(number, lambda n, _: sys.exit(f"stopped: {signal.strsignal(n)}"))
    signal.alarm(180 + args.warmup + args.seconds + args.paused)
    with ExitStack() as stack:
        print(json.dumps(benchmark(stack, args)))


if __name__ == "__main__":
    main()
