"""Shows how far a run is: one live line on a terminal, and plain lines anywhere else."""

import contextlib
import os
import sys
import time

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from osmeter.errors import printable
from osmeter.units import format_duration

_PRIOR_S = 20  # how much measuring it takes for the pace so far to count as much as the plan


class Clock:
    """Estimates the time left from the plan, corrected by how the steps have gone so far."""

    def __init__(self, seconds: list[float]) -> None:
        self._seconds = seconds
        self._began: list[float] = []

    @property
    def index(self) -> int:
        return len(self._began) - 1

    def begin_step(self, now: float) -> None:
        self._began.append(now)

    def left_s(self, now: float) -> float:
        planned, taken = sum(self._seconds[: self.index]), self._began[-1] - self._began[0]
        pace = (taken + _PRIOR_S) / (planned + _PRIOR_S)
        current = max(0.0, self._seconds[self.index] * pace - (now - self._began[-1]))
        return current + sum(self._seconds[self.index + 1 :]) * pace


class Progress:
    def __init__(self, plain: bool = False) -> None:
        self._plain = plain or not sys.stdout.isatty() or os.environ.get("TERM") == "dumb"
        self._titles: list[str] = []
        self._clock = Clock([])
        self._activity = ""
        # Redrawn only between steps: this machine may be the one that is being measured.
        self._live = Live(console=Console(highlight=False), auto_refresh=False, transient=True)

    def say(self, text: str) -> None:
        self.clear()
        with contextlib.suppress(OSError):  # a closed terminal must not stop the restoring
            print(printable(text), flush=True)
        self.activity(self._activity)

    def activity(self, name: str) -> None:
        self._activity = name
        if not name:
            self.clear()
        elif not self._plain:
            self._show(Text(f"{name} ...", "dim"))

    def plan(self, steps: list[tuple[str, float]]) -> None:
        self._titles = [title for title, _ in steps]
        self._clock = Clock([seconds for _, seconds in steps])

    def step(self, number: int) -> None:
        if number <= self._clock.index + 1:  # another client has told of it
            return
        now = time.monotonic()
        self._clock.begin_step(now)
        index, total = self._clock.index, len(self._titles)
        left = format_duration(self._clock.left_s(now))
        line = f"[{index + 1}/{total}] {self._titles[index]} (about {left} left)"
        if self._plain:
            self.say(line)
            return
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(total, index, width=20), Text(line, no_wrap=True))
        self._show(row)

    def _show(self, line: Text | Table) -> None:
        with contextlib.suppress(OSError):
            self._live.start()
            self._live.update(line, refresh=True)

    def clear(self) -> None:
        with contextlib.suppress(OSError):
            self._live.stop()
