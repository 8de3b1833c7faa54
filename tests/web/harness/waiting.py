"""Waiting for a condition."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# An unoptimised game on a software renderer, on a busy machine, takes minutes to start.
PATIENCE_S = 300
POLL_S = 0.5

_checks: list[Callable[[], None]] = []


@contextmanager
def checking_while_waiting(check: Callable[[], None]) -> Iterator[None]:
    """Has every wait call `check`, which raises if there is no point in waiting on."""
    _checks.append(check)
    try:
        yield
    finally:
        _checks.remove(check)


def wait_for(what: str, probe: Callable[[], T | None], patience_s: float = PATIENCE_S) -> T:
    """Returns the probe's first true value."""
    deadline = time.monotonic() + patience_s
    while not (value := probe()):
        for check in _checks:
            check()
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {patience_s} s for {what}")
        time.sleep(POLL_S)
    return value
