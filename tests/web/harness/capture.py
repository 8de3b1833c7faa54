"""What someone who listens to the visitor's cable can read."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import dpkt


@contextmanager
def capturing(file: Path) -> Iterator[None]:
    command = [
        "tcpdump",
        "--interface=eth0",
        "--immediate-mode",
        "--packet-buffered",
        "-B",
        "65536",
        "-w",
        str(file),
    ]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert process.stderr
    try:
        first_line = process.stderr.readline()
        assert "listening" in first_line, first_line
        yield
    finally:
        process.terminate()
        summary = process.communicate()[1]
    assert "\n0 packets dropped by kernel" in summary, summary


class Capture:
    def __init__(self, file: Path) -> None:
        self.datagrams: list[bytes] = []
        segments: dict[object, dict[int, bytes]] = defaultdict(dict)
        with file.open("rb") as packets:
            for _, frame in dpkt.pcap.Reader(packets):
                ip = dpkt.ethernet.Ethernet(frame).data
                inner = getattr(ip, "data", None)
                if isinstance(inner, dpkt.udp.UDP):
                    self.datagrams.append(bytes(inner.data))
                elif isinstance(inner, dpkt.tcp.TCP) and inner.data:
                    segments[ip.src, inner.sport, inner.dport][inner.seq] = bytes(inner.data)
        self.streams = [_reassemble(each) for each in segments.values()]
        """Each direction of each TCP connection."""
        self.messages = [_unmask(stream) for stream in self.streams if _is_websocket(stream)]
        """The payloads of each direction of each WebSocket, joined."""

    def holds(self, text: bytes) -> bool:
        return any(text in data for data in (*self.datagrams, *self.streams, *self.messages))


def _reassemble(segments: dict[int, bytes]) -> bytes:
    first = next(iter(segments))
    stream = bytearray()
    for start, data in sorted(((number - first) % 2**32, data) for number, data in segments.items()):
        stream[start : start + len(data)] = data
    return bytes(stream)


def _is_websocket(stream: bytes) -> bool:
    return b"upgrade: websocket" in stream.partition(b"\r\n\r\n")[0].lower()


def _unmask(stream: bytes) -> bytes:
    """A browser hides each frame under a mask that it sends with the frame (RFC 6455, 5.2)."""
    head, _, frames = stream.partition(b"\r\n\r\n")
    assert not (head.startswith(b"HTTP") and b"deflate" in head), "compressed frames could hide a secret"
    payloads = bytearray()
    at = 0
    while at + 2 <= len(frames):
        is_masked, length = divmod(frames[at + 1], 128)
        length_bytes = {126: 2, 127: 8}.get(length, 0)
        at += 2
        if length_bytes:
            length = int.from_bytes(frames[at : at + length_bytes], "big")
        at += length_bytes
        mask = frames[at : at + 4] if is_masked else b"\0"
        at += 4 * is_masked
        payloads += bytes(byte ^ key for byte, key in zip(frames[at : at + length], cycle(mask)))
        at += length
    return bytes(payloads)
