"""The time of a direct read while others read too."""

from collections.abc import Iterator

from osmeter.derive.evidence import expect, expect_none
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured
from osmeter.derive.storage import block_time, crosscheck_with_fio, expect_disk_reads

_BUSY_SHARE = 0.75  # of the readers' CPUs; beyond it a reader often finds its CPU taken


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        figure = block_time(series, "file.contention", series.pick("readers", "order", "files"))
        expect_disk_reads(figure, measured)
        expect(
            figure,
            "overlap_ns",
            lambda s: s["elapsed_ns"],
            otherwise="a reader was timed while another was not reading",
        )
        expect_none(figure, "misplaced_readers", otherwise="a reader was moved off its CPU")
        crosscheck_with_fio(figure, measured, figure.params)
        _note_queueing(figure, series.number("readers"))
        yield figure


def _note_queueing(figure: Figure, readers: int) -> None:
    if not figure.samples or readers <= (cpus := figure.samples[0]["cpus"]):
        return
    offered_ns = sum(sample["elapsed_ns"] for sample in figure.samples) / readers * cpus
    busy = min(1.0, sum(sample["cpu_ns"] for sample in figure.samples) / offered_ns)
    if busy > _BUSY_SHARE:
        figure.notes.append(
            f"{readers} readers kept {cpus:.0f} CPU{'s' if cpus > 1 else ''} {busy:.0%} busy, "
            "so part of the wait is for a CPU"
        )
