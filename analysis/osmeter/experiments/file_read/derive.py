"""The time of a direct read, with the bytes that the disk delivered."""

from collections.abc import Iterator

from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured
from osmeter.derive.storage import block_time, crosscheck_with_fio, expect_disk_reads


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        params = series.pick("order", "size")
        figure = block_time(series, "file.read", {"where": "local", **params})
        expect_disk_reads(figure, measured)
        crosscheck_with_fio(figure, measured, params)
        yield figure
