"""What a Python target is, and what counts as a finding."""

import signal
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from osmeter.errors import OsmeterError

SLOW_CPU_S = 3.0


class SlowInput(BaseException):
    """Not an Exception, so that no handler in the product can swallow it."""


def _interrupt(*_: object) -> None:
    raise SlowInput


class Target(NamedTuple):
    read: Callable[[bytes], None]
    seeds: list[bytes]

    def feed(self, data: bytes, limit_cpu_s: float = SLOW_CPU_S) -> None:
        """Returns if the input is read or cleanly refused. CPU time ignores a busy machine."""
        signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, limit_cpu_s)
        try:
            with suppress(OsmeterError):
                self.read(data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
