"""Each loop's bandwidth, and the peak for each operation and thread count."""

from collections.abc import Iterator
from dataclasses import replace

from osmeter.catalog.facts import facts_of
from osmeter.crosscheck_tools import likwid
from osmeter.derive.crosscheck import crosscheck
from osmeter.derive.evidence import attest, expect, expect_none
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Series
from osmeter.derive.stats.interval import summarise
from osmeter.experiments.memory_bandwidth.plan import last_cache_bytes
from osmeter.params import format_params
from osmeter.units import format_size

_FEWEST_CACHES = 2
_CODE_FAULTS = 8  # in a round: only Linux maps the pages around one of code that is first run


def _bandwidth(series: Series, measured: Measured) -> Figure:
    params = series.pick("op", "threads", "kernel", "streams", "stride")
    if series.samples:
        params["kernel"] = series.samples[0].text("kernel")
    figure = figure_of(
        series, "memory.bandwidth", params, lambda s: s["bytes"] / s["elapsed_ns"] * 1e9
    )
    threads, size = series.number("threads"), series.number("size")
    expect_none(figure, "wrong_checksums", otherwise="the loop did not move the right data")
    allowed = 0 if measured.system.is_linux else _CODE_FAULTS
    expect(
        figure,
        "page_faults",
        lambda _: allowed,
        relation="at most" if allowed else "equal",
        otherwise="pages were faulted in while timing",
    )
    expect(figure, "distinct_cpus", lambda _: threads, otherwise="threads shared a CPU")
    expect(
        figure,
        "resident_bytes",
        lambda _: size,
        relation="at least",
        tolerance=0.01,
        otherwise="part of the buffer was never in RAM",
    )
    cache = int(last_cache_bytes(facts_of(measured.machine), threads))
    if cache and series.samples:
        attest(
            figure,
            "past_last_cache",
            size >= _FEWEST_CACHES * cache,
            ours=size,
            theirs=cache,
            otherwise=f"a buffer of {format_size(size)} is too small to rule out the last cache "
            f"of {format_size(cache)}",
            remark=f"a buffer of {format_size(size)}, and a last cache of {format_size(cache)}",
            # A guest is told the size of a cache that it gets only a share of.
            miss="inconclusive" if measured.machine.is_guest() else "fail",
        )
    if params["streams"] == 1:
        crosscheck(
            figure,
            measured.tool(
                "likwid-bench", op=params["op"], kernel=params["kernel"], threads=threads
            ),
            lambda s: likwid.read(s.output()).bytes_per_s,
            measured.spec.tolerances["likwid-bench"],
        )
    return figure


def _peak(rivals: list[Figure]) -> Figure:
    """One loop's rounds throughout: the best of each round would be biased upwards by noise."""

    def rank(figure: Figure) -> tuple[bool, bool, float]:
        trusted = all(check.verdict != "fail" for check in figure.checks)
        # By the interval's lower end, or a loop with few rounds would win by luck.
        found = summarise([*figure.rounds.values()] or [0])
        return bool(figure.rounds), trusted, found.low or found.value

    best = max(rivals, key=rank)
    streams = best.params["streams"]
    return replace(
        best,
        metric="memory.bandwidth.peak",
        params={key: best.params[key] for key in ("op", "threads")},
        checks=list(best.checks),
        notes=[f"by the {best.params['kernel']} loop" + f" in {streams} streams" * (streams != 1)],
    )


def derive(measured: Measured) -> Iterator[Figure]:
    # `vector` turns into a loop's own name, which the profile may have listed too.
    figures: dict[str, Figure] = {}
    for figure in (_bandwidth(series, measured) for series in measured.ours()):
        name = format_params(figure.params)
        figures[name] = max(figure, figures.get(name, figure), key=lambda each: len(each.rounds))
    yield from figures.values()
    groups: dict[tuple[object, object], list[Figure]] = {}
    for figure in figures.values():
        if "stride" not in figure.params:
            groups.setdefault((figure.params["op"], figure.params["threads"]), []).append(figure)
    yield from map(_peak, groups.values())
