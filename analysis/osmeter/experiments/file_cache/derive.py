"""Re-read time against working-set size, and the cache's size from the share of slow reads."""

from collections.abc import Iterator

from osmeter.derive.evidence import expect
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Gap, Measured, Sample, Series
from osmeter.derive.storage import (
    asked_bytes,
    block_time,
    expect_local_disk,
    expect_real_file,
    file_flaw,
)
from osmeter.units import format_size

# Within this factor of the largest size, the curve keeps every size that the search tried.
_FINE_WITHIN = 2.5


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        yield from _curve(series, measured)
        yield _cache_size(series, measured)


def _stage(series: Series, stage: str) -> list[Sample]:
    return [sample for sample in series.samples if sample.text("stage") == stage]


def _curve(series: Series, measured: Measured) -> Iterator[Figure]:
    by_size: dict[int, dict[object, Sample]] = {}
    for sample in series.samples:  # a round's repeat of a size replaces its search's sample
        by_size.setdefault(int(sample["size"]), {})[sample.round] = sample
    for size, rounds in sorted(by_size.items()):
        if size.bit_count() > 1 and size * _FINE_WITHIN < max(by_size):
            continue
        point = Series(series.params, list(rounds.values()))
        figure = block_time(point, "file.cache.read", {"size": size})
        expect_real_file(figure)
        expect_local_disk(figure)
        expect(
            figure,
            "device_read_bytes",
            lambda s: asked_bytes(s) - s["slow_count"] * s["block_bytes"],
            counted=lambda s: asked_bytes(s) - s["device_read_bytes"],
            tolerance=measured.spec.tolerances["slow_reads"],
            otherwise="the quick reads were not those that the disk was spared",
        )
        figure.notes += _scope(point.samples[0])
        yield figure


def _cache_size(series: Series, measured: Measured) -> Figure:
    def fitting_bytes(sample: Sample) -> float:
        return sample["size"] * (1 - sample["slow_count"] / sample["count"])

    above = Series(series.params, _stage(series, "above"), series.problem or _no_knee(series))
    figure = figure_of(above, "file.cache.size", {}, fitting_bytes)
    if not figure.samples:
        return figure
    tolerances = measured.spec.tolerances
    expect_real_file(figure)
    expect_local_disk(figure)
    expect(
        figure,
        "device_bytes_above_knee",
        lambda s: tolerances["device_bytes_above_knee"] * asked_bytes(s),
        counted=lambda s: s["device_read_bytes"],
        relation="at least",
        otherwise="re-reading slowed down, but not because the disk was read",
    )
    below = Figure(figure.metric, {}, samples=_stage(series, "below"), checks=figure.checks)
    expect(
        below,
        "device_bytes_below_knee",
        lambda s: tolerances["device_bytes_below_knee"] * asked_bytes(s),
        counted=lambda s: s["device_read_bytes"],
        relation="at most",
        otherwise="the disk was read below the knee, so the cache shrank during the run",
    )
    expect(
        figure,
        "cached_bytes",
        fitting_bytes,
        tolerance=tolerances["cached_bytes"],
        otherwise="the kernel holds another amount of the file than the timing shows",
    )
    figure.notes += _scope(figure.samples[0])
    return figure


def _no_knee(series: Series) -> Gap | None:
    if not series.samples or _stage(series, "above"):
        return None
    largest = format_size(max(sample["size"] for sample in series.samples))
    cause = file_flaw(series.samples) or "the disk is as quick as memory, or another cache holds it"
    return Gap("skipped", f"re-reading did not slow down up to {largest}: {cause}")


def _scope(sample: Sample) -> list[str]:
    memory = format_size(sample["memory_bytes"])
    if sample.text("scope") == "machine":
        return []
    if sample.text("scope") == "container":
        return [f"inside a container or cgroup that is limited to {memory}"]
    limited = f"under a memory limit of {memory}, so not the machine's whole cache"
    if "why_limited" in sample:
        return [f"{limited}, for which {sample.text('why_limited')}"]
    return [limited]
