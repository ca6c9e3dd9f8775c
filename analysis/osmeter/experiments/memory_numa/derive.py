"""A row for each pair of nodes that the host turned out to have."""

from collections.abc import Iterator
from dataclasses import replace

from osmeter.derive import declared
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured, Sample, Series


def _pair(sample: Sample) -> tuple[int, int]:
    return int(sample["cpu_node"]), int(sample["memory_node"])


def _by_pair(series: Series) -> Iterator[Series]:
    for cpu, memory in sorted({*map(_pair, series.samples)}):
        samples = [sample for sample in series.samples if _pair(sample) == (cpu, memory)]
        yield Series({"cpu_node": cpu, "memory_node": memory}, samples, series.problem)


def derive(measured: Measured) -> Iterator[Figure]:
    pairs = [pair for series in measured.ours() for pair in [*_by_pair(series)] or [series]]
    nodes = measured.machine.memory.nodes or 0
    taken = len({pair.params.get("memory_node") for pair in pairs})
    for figure in declared.derive(replace(measured, series=pairs)):
        for cpu in {sample.cpu for sample in figure.samples} - {*measured.machine.measuring_cpus}:
            figure.notes.append(f"on CPU {cpu}, since no measuring CPU is on its node")
        if taken < nodes:
            figure.notes.append(f"the memory of {taken} of the {nodes} nodes was measured")
        yield figure
