"""What the experiments on files share: time per block, proof that the file was real, and fio."""

from osmeter.crosscheck_tools import fio
from osmeter.derive.evidence import attest, expect
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs
from osmeter.params import Params

_NETWORK_FILESYSTEMS = frozenset(
    {"nfs", "nfs4", "cifs", "smb3", "9p", "afs", "beegfs", "ceph", "gpfs", "lustre", "virtiofs"}
    | {"smbfs", "afpfs", "webdav", "network share"}  # as macOS and Windows call them
)


def _block_ns(sample: Sample) -> float:
    """Total time over count: a throttled disk serves most reads at once and then stalls."""
    return sample["elapsed_ns"] / sample["count"]


def block_time(series: Series, metric: str, params: Params) -> Figure:
    return figure_of(series, metric, params, _block_ns)


def asked_bytes(sample: Sample) -> float:
    return sample["count"] * sample["block_bytes"]


def may_be_remote(filesystem: str) -> bool:
    return filesystem in _NETWORK_FILESYSTEMS or filesystem.split(".")[0] == "fuse"


def file_flaw(samples: list[Sample]) -> str:
    """What is wrong with the file that was read, or nothing."""
    sample = next((s for s in samples if s["wrong_blocks"]), None)
    if sample is None:
        return ""
    if not sample["empty_blocks"]:
        return "the test file was replaced: its blocks do not hold what was written"
    if sample["allocated_bytes"] < sample["file_bytes"]:
        return "the test file is sparse: its holes are read without the disk"
    return "the test file is preallocated or zeroed: unwritten blocks are read without the disk"


def expect_real_file(figure: Figure) -> None:
    expect(figure, "wrong_blocks", lambda _: 0, otherwise=file_flaw(figure.samples))


def expect_local_disk(figure: Figure) -> None:
    """The two cases in which the kernel counts device bytes that no local disk delivered."""
    if not figure.samples:
        return
    filesystem = figure.samples[0].text("filesystem")
    if filesystem == "zfs":
        doubt = "zfs has a cache of its own, and counts a read from it as a read from the disk"
    else:
        doubt = f"the data folder is on {filesystem}, which is not a local disk"
    holds = filesystem != "zfs" and filesystem not in _NETWORK_FILESYSTEMS
    attest(figure, "filesystem", holds, otherwise=doubt)


def disk_count(figure: Figure) -> str:
    """Windows counts only a whole volume's reads, so those of other programs too."""
    by_volume = figure.samples and all("volume_read_bytes" in s for s in figure.samples)
    return "volume_read_bytes" if by_volume else "device_read_bytes"


def expect_disk_reads(figure: Figure, measured: Measured) -> None:
    """Each block came from a local disk, and nothing more was read."""
    expect_real_file(figure)
    expect_local_disk(figure)
    tolerance = measured.spec.tolerances["device_read_bytes"]
    if disk_count(figure) == "volume_read_bytes":
        otherwise = "the volume delivered less than the blocks, so a cache took part"
        expect(
            figure,
            disk_count(figure),
            asked_bytes,
            relation="at least",
            tolerance=tolerance,
            otherwise=otherwise,
        )
        return
    counted = [sample for sample in figure.samples if "device_read_bytes" in sample]
    if sum(sample["device_read_bytes"] - asked_bytes(sample) for sample in counted) > 0:
        otherwise = "the disk read more than the blocks, such as metadata, and that was timed too"
    else:
        otherwise = "the disk did not deliver the blocks one for one, so a cache took part"
    expect(
        figure,
        "device_read_bytes",
        asked_bytes,
        tolerance=tolerance,
        otherwise=otherwise,
    )


def crosscheck_with_fio(figure: Figure, measured: Measured, params: Params) -> None:
    crosscheck_in_pairs(
        figure,
        measured.tool("fio", **params),
        lambda sample: fio.read(sample.output()).read_latency_ns,
        measured.spec.tolerances["fio"],
        beside=_block_ns,
    )
