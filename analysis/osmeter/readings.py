"""What osmeter makes of a file of someone else's: the figures it uses, and the rows it does not."""

import re

from msgspec import Struct, field

from osmeter.params import Params
from osmeter.units import Unit


class Figure(Struct, kw_only=True):
    metric: str
    params: Params
    value: float
    unit: Unit
    low: float | None = None  # low and high come only from osmeter's own summary.csv
    high: float | None = None
    spread: float | None = None  # what followed ±, whatever its writer meant by it
    host: str = ""  # only from summary.csv, which may hold several
    where: str = ""  # "line 4"
    text: str = ""  # the name and the figure as they were written
    remarks: list[str] = field(default_factory=list)  # whatever was assumed to read it

    def unused(self, why: str) -> "Unused":
        text = self.text or self.metric
        return Unused(where=self.where, text=text, reason=why, value=self.value, unit=self.unit)


class LevelFigure(Figure, kw_only=True):
    """One that osmeter found in a latency curve, rather than read."""

    level: str
    status: str
    note: str


class Unused(Struct, kw_only=True):
    where: str
    text: str
    reason: str
    value: float | None = None  # these four are what could be told, for a draft
    unit: str = ""  # a base unit, or "cycles"
    metric: str = ""  # only where nothing but the clock rate is missing
    params: Params = field(default_factory=dict)


class Reading(Struct, kw_only=True):
    source: str  # "CSV", "LaTeX", "fio-3.33"
    rows: list[Figure]
    unused: list[Unused] = field(default_factory=list)
    passed_over: list[Unused] = field(default_factory=list)  # predictions, trials, deviations
    notes: list[str] = field(default_factory=list)  # how the file as a whole was read
    counts: dict[str, float] = field(default_factory=dict)  # a tool's tallies: packets, streams

    def assumptions(self) -> list[str]:
        """Each remark once, after the places that it is about."""
        places: dict[str, list[str]] = {}
        for row in self.rows:
            for remark in row.remarks:
                places.setdefault(remark, []).append(row.where)
        return [f"{', '.join(dict.fromkeys(where))}: {remark}" for remark, where in places.items()]


def line_of(found: Figure | Unused) -> int:
    return int(line[0]) if (line := re.search(r"\d{1,9}$", found.where)) else 0
