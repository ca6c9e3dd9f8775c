"""The spec's rows, with perf's word on the round trip through pipes on one CPU."""

from collections.abc import Iterator

from osmeter.derive import declared
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured
from osmeter.derive.perf_pipe import crosscheck_with_perf


def derive(measured: Measured) -> Iterator[Figure]:
    for figure in declared.derive(measured):
        if figure.params == {"kind": "pipe", "cpus": "same"}:
            crosscheck_with_perf(figure, measured)
        yield figure
