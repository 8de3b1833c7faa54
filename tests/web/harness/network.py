"""Three machines in network namespaces, with no route to anywhere else.

    visitor                         router                            host
    this process and the browsers   maps 203.0.113.1:8080 to          the server and its bots
    203.0.113.2 ─────────────────── 10.0.0.2:7777, TCP and UDP ────── 10.0.0.2

The server is not told the router's address or port, as in a container or behind a home router.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PUBLIC_ADDRESS = "203.0.113.1"
PUBLIC_PORT = 8080
HOST_NAME = "game.example"
VISITOR_ADDRESS = "203.0.113.2"
# More addresses of the visitor's machine, for traffic that must not count against the player's limits.
STRANGER_ADDRESSES = [f"203.0.113.{host}" for host in range(100, 125)]
SERVER_ADDRESS = "10.0.0.2"
SERVER_PORT = 7777

LINK = f"http://{PUBLIC_ADDRESS}:{PUBLIC_PORT}/"
LINK_BY_NAME = f"http://{HOST_NAME}:{PUBLIC_PORT}/"

_INSIDE = "TEST_IS_ISOLATED"
# As root of a user namespace, tcpdump would try to change user, and fail. So this is a plain user with root's
# capabilities there. The PID namespace ends every child when this process ends.
_AS_USER = ["--map-user=1000", "--map-group=1000", "--keep-caps"]
_UNSHARE = ["unshare", *_AS_USER, "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]

_ROUTER_RULES = f"""
table ip router {{
    chain mapping {{
        type nat hook prerouting priority dstnat;
        ip daddr {PUBLIC_ADDRESS} meta l4proto {{ tcp, udp }} th dport {PUBLIC_PORT} \
            dnat to {SERVER_ADDRESS}:{SERVER_PORT}
    }}
    chain firewall {{
        type filter hook forward priority filter; policy drop;
        jump blocked
        ct status dnat accept
    }}
    chain blocked {{
    }}
}}
"""


def isolate() -> None:
    """Starts this program again on the visitor's machine, unless it is there already."""
    if _INSIDE in os.environ:
        return
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    trial = subprocess.run(
        [*_UNSHARE, "nft", "add table ip trial"], check=False, capture_output=True, text=True
    )
    if trial.returncode != 0:
        sys.exit(
            f"The browser tests cannot make their own network: {trial.stderr.strip()}\n"
            "They need Linux with nftables and user namespaces. Run them as root, or on Ubuntu allow those with\n"
            "  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        )
    unwanted = ("SORTIE_", "WAYLAND_", "DBUS_", "XDG_")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(unwanted) and not name.lower().endswith("_proxy")
    }
    command = [*_UNSHARE, sys.executable, *sys.orig_argv[1:]]
    os.execvpe(command[0], command, environment | {_INSIDE: "1"})


class Machine:
    """A network namespace, which lasts as long as the process that holds it."""

    def __init__(self) -> None:
        hold = ["unshare", "--net", "sh", "-c", "ip link set lo up && echo && exec sleep infinity"]
        self._holder = subprocess.Popen(hold, stdout=subprocess.PIPE)
        assert self._holder.stdout and self._holder.stdout.readline(), "cannot make a network namespace"
        self.pid = self._holder.pid

    def command(self, *words: str | Path) -> list[str]:
        return ["nsenter", "--net", "--target", str(self.pid), *map(str, words)]

    def run(self, *words: str) -> None:
        subprocess.run(self.command(*words), check=True)


class Network:
    def __init__(self, folder: Path) -> None:
        assert _INSIDE in os.environ, "isolate() must come first, or this would change the real network"
        self.router = Machine()
        self.host = Machine()
        hosts = folder / "hosts"
        hosts.write_text(f"127.0.0.1 localhost\n{PUBLIC_ADDRESS} {HOST_NAME}\n{VISITOR_ADDRESS} visitor\n")
        subprocess.run(["mount", "--bind", hosts, "/etc/hosts"], check=True)

        # A browser offers WebRTC only the interface of the default route.
        visitor = f"""
            ip link set lo up
            ip link add eth0 type veth peer name outside netns {self.router.pid}
            for address in {VISITOR_ADDRESS} {" ".join(STRANGER_ADDRESSES)}; do
                ip address add $address/24 dev eth0
            done
            ip link set eth0 up
            ip route add default via {PUBLIC_ADDRESS}"""
        router = f"""
            ip link add inside type veth peer name eth0 netns {self.host.pid}
            ip address add {PUBLIC_ADDRESS}/24 dev outside
            ip address add 10.0.0.1/24 dev inside
            ip link set outside up
            ip link set inside up
            echo 1 >/proc/sys/net/ipv4/ip_forward"""
        host = f"""
            ip address add {SERVER_ADDRESS}/24 dev eth0
            ip link set eth0 up
            ip route add default via 10.0.0.1"""
        subprocess.run(["sh", "-ec", visitor], check=True)
        self.router.run("sh", "-ec", router)
        self.router.run("nft", _ROUTER_RULES)
        self.host.run("sh", "-ec", host)

    @contextmanager
    def udp_blocked(self) -> Iterator[None]:
        """Drops UDP at the router, in both directions and without a word to either end."""
        self.router.run("nft", "add rule ip router blocked meta l4proto udp drop")
        try:
            yield
        finally:
            self.router.run("nft", "flush chain ip router blocked")

    def received_bytes(self) -> int:
        """All that the visitor has been sent so far, with its headers."""
        rows = [line.split() for line in Path("/proc/net/dev").read_text().splitlines()]
        return next(int(row[1]) for row in rows if row[0] == "eth0:")
