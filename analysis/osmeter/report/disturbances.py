"""What disturbed a set of rows, with each cause said once."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from osmeter.bundle.rows import DISTURBED, SummaryRow

_NUMBER = re.compile(r"\d[\d,]*")


class Cause(NamedTuple):
    text: str  # such as "other work took 19 to 48% of the CPU"
    rows: list[SummaryRow]


def is_disturbed(row: SummaryRow) -> bool:
    return DISTURBED in row.note


def _with_range(texts: list[str]) -> str:
    numbers = {match[0] for text in texts if (match := _NUMBER.search(text))}
    rising = sorted(numbers, key=lambda number: (len(number), number))
    return _NUMBER.sub(f"{rising[0]} to {rising[-1]}", texts[0], 1) if rising[1:] else texts[0]


def causes(rows: Iterable[SummaryRow]) -> list[Cause]:
    """Causes that differ only in their number are one."""
    alike: dict[str, list[tuple[str, SummaryRow]]] = {}
    for row in filter(is_disturbed, rows):
        for text in row.note.partition(DISTURBED)[2].split(", "):
            alike.setdefault(_NUMBER.sub("", text, 1), []).append((text, row))
    return [
        Cause(_with_range([text for text, _ in found]), [row for _, row in found])
        for found in alike.values()
    ]
