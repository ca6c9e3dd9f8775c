"""Calls by their count of arguments, and by the size of a structure."""

from collections.abc import Iterator

from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.default import Chart, grouped
from osmeter.report.results import Results


def plots(results: Results) -> Iterator[Chart]:
    caption = "A procedure call against its count of arguments."
    time = Axis("Time per call", "ns")
    calls = Curves(results, "call-arguments", caption, "args", Axis("Integer arguments"), time)
    for opt, rows in grouped(results.rows("call.args"), "opt").items():
        calls.add(f"-{opt}", rows)
    yield calls

    caption = "A call that passes a structure by value, against its size."
    size = Axis("Size of the structure", "B", log=True)
    structures = Curves(results, "call-structures", caption, "bytes", size, time)
    structures.add("measured", results.rows("call.struct"))
    yield structures
