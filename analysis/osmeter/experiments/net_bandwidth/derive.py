"""Bandwidth for each payload and direction, and each path's peak."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from osmeter.catalog.spec import OFTEN
from osmeter.crosscheck_tools import iperf3
from osmeter.derive.evidence import expect, unavailable
from osmeter.derive.figure import Figure, combine, figure_of
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs


def derive(measured: Measured) -> Iterator[Figure]:
    for path in dict.fromkeys(series.params["path"] for series in measured.ours()):
        on_path = measured.ours(path=path)
        figures = [_bandwidth(series, measured) for series in on_path]
        yield from figures
        # The curve's other points would win by luck, with their few rounds or short windows.
        ranks = [(OFTEN in series.params, series.number("ms")) for series in on_path]
        yield _peak([f for f, rank in zip(figures, ranks, strict=True) if rank == max(ranks)])


def _bytes_per_s(sample: Sample) -> float:
    return sample["window_bytes"] / sample["window_ns"] * 1e9


def _bandwidth(series: Series, measured: Measured) -> Figure:
    params = series.pick("path", "direction", "payload", "reads")
    tolerances = measured.spec.tolerances
    figure = figure_of(series, "net.bandwidth", params, _bytes_per_s)
    lost = "what arrived is not what was sent"
    expect(figure, "received_bytes", lambda s: s["sent_bytes"], otherwise=lost)
    if all("kernel_bytes" in sample and "segments" in sample for sample in series.samples):
        # Only Linux counts a byte once if it arrives twice.
        expect(
            figure,
            "kernel_bytes",
            lambda s: s["sent_bytes"],
            relation="equal" if measured.system.is_linux else "at least",
            otherwise=lost,
        )
        expect(
            figure,
            "retransmits",
            lambda s: s["segments"] * tolerances["retransmits"],
            relation="at most",
            otherwise="the link loses packets, so this is not what it can carry",
        )
    else:
        for counter in ("kernel_bytes", "retransmits"):
            unavailable(figure, counter, "this kernel keeps no counts for a connection")
    crosscheck_in_pairs(
        figure,
        measured.tool("iperf3", **params),
        lambda s: iperf3.read(s.output()).bytes_per_s,
        tolerances["iperf3"],
        beside=_bytes_per_s,
    )
    return figure


def _median(figure: Figure) -> float:
    return statistics.median(figure.rounds.values()) if figure.rounds else 0.0


def _describe(figure: Figure) -> str:
    params = figure.params
    batched = ", with batched reads" if params.get("reads") == "batched" else ""
    return f"{params['direction']}, in payloads of {params['payload']:,} bytes{batched}"


def _peak(figures: list[Figure]) -> Figure:
    """The rounds of the best series. The best of each round would pick out lucky rounds."""
    best = max(figures, key=_median)
    peak = combine("net.bandwidth.peak", {"path": best.params["path"]}, [best], lambda rate: rate)
    peak.checks = [check for check in best.checks if check.kind == "evidence"]
    if best.rounds:
        peak.notes.append(_describe(best))
    # iperf3 does not run at every payload, so the quickest series that it checked speaks here.
    checked = [(f, c) for f in figures for c in f.checks if c.kind == "crosscheck"]
    if checked:
        figure, check = max(checked, key=lambda pair: _median(pair[0]))
        which = "" if figure is best else "not the peak itself, but the same loop "
        peak.checks.append(replace(check, note=f"{which}{_describe(figure)}: {check.note}"))
    return peak
