"""The outcomes as a Markdown table."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from osmeter.report.markdown import escape
from tools.peers.outcome import Outcome

_COLUMNS = ("Row", "osmeter", "Peer", "Figure (95% interval)", "Target", "Verdict", "Note")


def _number(value: float, rounding: Callable[[float], int] = round) -> str:
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{rounding(round(value * 10**decimals, 6)) / 10**decimals:.{decimals}f}"


def _figure(outcome: Outcome) -> str:
    if outcome.figure is None or outcome.target is None:
        return ""
    value, low, high = outcome.figure
    text = f"{_number(value)} {outcome.target.unit}"
    if low is None or high is None:
        return text
    return f"{text} ({_number(low, math.floor)} to {_number(high, math.ceil)})"


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(map(escape, cells)) + " |"


def markdown(outcomes: Sequence[Outcome]) -> str:
    lines = [_line(_COLUMNS), "|" + "---|" * len(_COLUMNS)]
    for row in outcomes:
        target = (
            f"{row.target.relation} {row.target.bound:g} {row.target.unit}" if row.target else ""
        )
        cells = row.title, row.ours, row.theirs, _figure(row), target, row.verdict, row.note
        lines.append(_line(cells))
    tally = Counter(row.verdict for row in outcomes).most_common()
    return "\n".join([*lines, "", ", ".join(f"{n} {verdict}" for verdict, n in tally) + "."])
