"""Each kind of task, timed to three moments."""

from collections.abc import Iterator
from operator import itemgetter

from osmeter.crosscheck_tools import hyperfine
from osmeter.derive.evidence import expect, unavailable
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs


def _creation(series: Series, until: str) -> Figure:
    params = {**series.pick("kind"), "until": until}
    figure = figure_of(series, "task.create", params, itemgetter(f"{until}_ns"))
    expect(figure, "children_ran", itemgetter("count"), otherwise="not every new task ran")
    if all("kernel_forks" in sample for sample in series.samples):
        # The count is the whole machine's, so others may add to it.
        otherwise = "the kernel created fewer tasks than were timed"
        expect(
            figure, "kernel_forks", itemgetter("count"), relation="at least", otherwise=otherwise
        )
    else:
        unavailable(figure, "kernel_forks", "/proc/stat does not count tasks here")
    return figure


def _hyperfine_start_ns(sample: Sample) -> float:
    """What each further start of the program adds to a command's time."""
    return hyperfine.read(sample.output()).difference_ns / sample["starts"]


def _as_hyperfine_times_it(sample: Sample) -> float:
    """An older binary did not take the starts in groups."""
    return sample["reaped_in_groups_ns" if "reaped_in_groups_ns" in sample else "reaped_ns"]


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        yield _creation(series, "returned")
        yield _creation(series, "started")
        reaped = _creation(series, "reaped")
        crosscheck_in_pairs(
            reaped,
            measured.tool("hyperfine", kind=series.params["kind"]),
            _hyperfine_start_ns,
            measured.spec.tolerances["hyperfine"],
            beside=_as_hyperfine_times_it,
        )
        yield reaped
