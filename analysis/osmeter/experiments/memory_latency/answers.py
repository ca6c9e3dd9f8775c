"""The levels of the hierarchy."""

from osmeter.report.results import Results
from osmeter.report.wording import in_cycles, quote


def _levels(results: Results) -> str:
    sizes = {row.params["level"]: row for row in results.rows("memory.level.size")}
    sentences = []
    for row in results.rows("memory.level.latency") or [results.row("memory.level.latency")]:
        level = row.params["level"]
        holds = f" holds {quote(sizes[level])} and" if level in sizes else ""
        sentences.append(f"{level}{holds} takes {in_cycles(row)}.")
    return " ".join(sentences)


QUESTIONS = {"Where are the levels?": _levels}
