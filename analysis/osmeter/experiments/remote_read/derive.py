"""The time of a read over the network, and how much of it the network adds."""

import operator
from collections.abc import Iterator

from osmeter.bundle.rows import BOUND
from osmeter.derive.bounds import check_bounds
from osmeter.derive.evidence import attest, expect, unavailable
from osmeter.derive.figure import Figure, combine
from osmeter.derive.measured import Measured, Series
from osmeter.derive.storage import (
    block_time,
    crosscheck_with_fio,
    expect_real_file,
    may_be_remote,
)

_ROW_KEYS = ("where", "order", "size", "server_cache")
_UNSAID = {"where": "server", "size": 64 * 2**20, "server_cache": "cold"}  # by a penalty's name


def derive(measured: Measured) -> Iterator[Figure]:
    figures = [_read_time(series, measured) for series in measured.ours()]
    yield from figures
    for local in figures:
        for remote in figures:
            if remote is not local and remote.params == local.params | {"where": "remote"}:
                params = {k: v for k, v in local.params.items() if _UNSAID.get(k) != v}
                penalty = combine("file.penalty", params, [remote, local], operator.sub)
                penalty.signed = True
                yield penalty


def _read_time(series: Series, measured: Measured) -> Figure:
    figure = block_time(series, "file.read", series.pick(*_ROW_KEYS))
    if not figure.samples:
        return figure
    expect_real_file(figure)
    if figure.params["where"] == "remote":
        _expect_requests(figure, measured)
        crosscheck_with_fio(figure, measured, figure.params)
    if "server_cached_bytes" not in figure.samples[0]:
        filesystem = figure.samples[0].text("filesystem")
        figure.notes.append(f"over {filesystem}, in osmeter_remote_dir")
        reason = "the file was read beforehand, but that server's cache cannot be inspected"
        unavailable(figure, "server_cached_bytes", reason)
        unavailable(figure, f"{BOUND}link_speed", "the link to that server is unknown")
    elif figure.params["server_cache"] == "cold":
        _expect_cold(figure, measured)
    else:
        expect(
            figure,
            "server_cached_bytes",
            lambda s: s["file_bytes"],
            tolerance=measured.spec.tolerances["server_cached_bytes"],
            otherwise="the server did not keep the whole file in its cache",
        )
    check_bounds(figure, measured)
    return figure


def _expect_requests(figure: Figure, measured: Measured) -> None:
    filesystem = figure.samples[0].text("filesystem")
    attest(
        figure,
        "filesystem",
        may_be_remote(filesystem),
        otherwise=f"the folder is on {filesystem}, which is not a network file system",
    )
    if all("read_requests" in sample for sample in figure.samples):
        expect(
            figure,
            "read_requests",
            lambda s: s["walked_count"],
            tolerance=measured.spec.tolerances["read_requests"],
            otherwise="the client did not send one READ for each block",
        )
    else:
        # A read that the client's own kernel answers does not give up the CPU.
        expect(
            figure,
            "context_switches",
            lambda s: s["count"],
            counted=lambda s: s["voluntary_switches"] + s["involuntary_switches"],
            relation="at least",
            tolerance=measured.spec.tolerances["context_switches"],
            otherwise="the reads did not wait for a server, so the client's cache answered them",
        )


def _expect_cold(figure: Figure, measured: Measured) -> None:
    allowed = measured.spec.tolerances["server_cached_bytes"]
    expect(
        figure,
        "server_cached_bytes",
        lambda s: allowed * s["file_bytes"],
        relation="at most",
        otherwise="the file could not be evicted from the server's cache",
    )
    if not all("server_device_bytes" in sample for sample in figure.samples):
        unavailable(figure, "server_device_bytes", "the server does not count its disk reads")
        return
    # The server reads ahead, and its disk's counter is shared with everything else there.
    expect(
        figure,
        "server_device_bytes",
        lambda s: s["walked_count"] * s["block_bytes"],
        relation="at least",
        tolerance=measured.spec.tolerances["server_device_bytes"],
        otherwise="the server did not read the blocks from a disk, so another cache answered",
    )
