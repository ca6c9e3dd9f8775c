"""Ticks against cycles."""

from osmeter.report.results import Results
from osmeter.report.wording import quote, ratio_text


def _ticks(results: Results) -> str:
    counter, core = (results.row("clock.rate", clock=clock) for clock in ("counter", "core"))
    return (
        f"The counter ticks at {quote(counter)} and the core ran at {quote(core)}, so one tick is "
        f"{ratio_text(core, counter)} cycles. Cycles in this report are the core's."
    )


QUESTIONS = {"Is a counter tick a cycle?": _ticks}
