"""`fio --output-format=json` or `json+`, and its default text, from fio 2.x and 3.x."""

import errno
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct, field

from osmeter.crosscheck_tools.embedded_json import Amount, Count, convert, split_json, without_json
from osmeter.crosscheck_tools.fio_text import UNSAID, report_of
from osmeter.crosscheck_tools.recognition import COMPLAINS, figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Figure, Reading, Unused

SIGNATURE = signature(
    r'"fio version"',
    rf"^fio{COMPLAINS}",
    r"^fio-\d+\.\d+\S*$",
    r": \(groupid=\d+, jobs=\d+\): err=",
)
_BLOCK_BYTES = 4096
_TROUBLE = re.compile(r"terminating on signal|\berr=\s*[1-9]|io_u error|got signal", re.IGNORECASE)
_DURATION = re.compile(r"(\d{1,12})(us|usec|ms|msec|s|sec|m|h|d|)", re.IGNORECASE)
_SECONDS = {"us": 1e-6, "usec": 1e-6, "ms": 1e-3, "msec": 1e-3, "m": 60, "h": 3600, "d": 86400}
_SIZE = re.compile(r"(\d{1,18})([kmgtp]?)(i?)b?", re.IGNORECASE)
# With any of these a job may rightly end before its size or its time is reached.
_OTHER_LIMITS = frozenset(
    {"io_size", "io_limit", "number_ios", "loops", "offset", "exitall", "steadystate", "ss"}
    | {"filesize", "read_iolog", "fill_device", "zonesize", "verify"}
)
_SHARE_THAT_IS_WHOLE = 0.9
_DISK_SAMPLE_NS = 250e6  # fio reads the disks' counters this often, so it may miss the last reads
_QUICKEST_DISK_NS = 4000  # Optane takes about 6 µs with polling; a hole takes 1 or 2


@dataclass(frozen=True)
class Transfer:
    """A job's reads, or its writes."""

    io_bytes: int
    bytes_per_s: float
    iops: float
    runtime_ns: float
    latency_ns: float  # the mean from submission to completion: fio's `lat`
    completion_ns: float  # the mean without submission: fio's `clat`


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, str]  # the job's own over the global ones; early 2.x reports none
    read: Transfer | None
    write: Transfer | None
    major_faults: int
    median_ns: float  # of its calls, which under a file engine such as filestat move no bytes
    sync_ns: float  # the mean of its fsync calls

    @property
    def is_direct(self) -> bool:
        return self.options.get("direct") in ("1", UNSAID)

    def option_bytes(self, name: str) -> int | None:
        """A size option in bytes; None when absent, or a range or a percentage."""
        size = _SIZE.fullmatch(self.options.get(name, ""))
        if size is None:
            return None
        # By default fio reads k as 1024 and ki as 1000; kb_base=1000 swaps the two.
        base = 1024 if bool(size[3]) == (self.options.get("kb_base") == "1000") else 1000
        return int(int(size[1]) * base ** " kmgtp".index(size[2].lower() or " "))


@dataclass(frozen=True)
class FioReading:
    version: str
    jobs: list[Job]
    notes: str  # what fio printed round its JSON
    disk_reads: int | None = None  # None where fio found no disk, as on NFS

    @property
    def read_latency_ns(self) -> float:
        """The mean time of a read, over all the reads of all jobs."""
        reads = [job.read for job in self.jobs if job.read]
        counts = [read.iops * read.runtime_ns for read in reads]
        if not sum(counts):
            raise Refused("fio", "no job read anything")
        return sum(n * read.latency_ns for n, read in zip(counts, reads, strict=True)) / sum(counts)

    @property
    def call_ns(self) -> float:
        """The last job's median call, less the cost of timing it, which a first job on the null
        engine shows. A write that is synced is a mean, as a disk's figures are."""
        baseline, job = self.jobs[0], self.jobs[-1]
        if job.write and job.sync_ns:
            return job.write.completion_ns + job.sync_ns
        return job.median_ns - baseline.median_ns


class _Latency(Struct):
    mean: Amount = 0
    percentile: dict[str, Amount] = field(default_factory=dict)


class _Direction(Struct):
    io_bytes: Count = 0
    io_kbytes: Count | None = None
    bw: Amount = 0
    bw_bytes: Amount | None = None
    iops: Amount = 0
    runtime: Amount = 0
    lat: _Latency = field(default_factory=_Latency)
    clat: _Latency = field(default_factory=_Latency)
    lat_ns: _Latency | None = None
    clat_ns: _Latency | None = None


class _Job(Struct):
    jobname: str
    error: int = 0
    majf: Count = 0
    options: dict[str, str] = field(name="job options", default_factory=dict)
    read: _Direction = field(default_factory=_Direction)
    write: _Direction = field(default_factory=_Direction)
    sync: _Direction = field(default_factory=_Direction)


class _Disk(Struct):
    read_ios: Count = 0
    read_merges: Count = 0


class _Report(Struct):
    version: str = field(name="fio version")
    options: dict[str, str] = field(name="global options", default_factory=dict)
    jobs: list[_Job] = field(default_factory=list)
    client_stats: list[_Job] = field(default_factory=list)  # in place of jobs, under --client
    disk_util: list[_Disk] = field(default_factory=list)


def read(text: str) -> FioReading:
    objects, notes = split_json("fio", text)
    if not objects and (printed := report_of(notes)):
        objects, notes = [printed], "\n".join(filter(_TROUBLE.search, notes.splitlines()))
    if not objects:
        raise without_json("fio", "--output-format=json", notes)
    # Under --status-interval fio prints running totals; the last is the result.
    report = convert("fio", objects[-1], _Report)
    listed = report.jobs or [job for job in report.client_stats if job.jobname != "All clients"]
    for job in listed:
        if job.error:
            # After a long path fio cuts off its own words. Systems share only the low numbers.
            cause = f" ({os.strerror(job.error)})" if 0 < job.error <= errno.ERANGE else ""
            ending = f"ended with error {job.error}{cause}"
            raise Refused("fio", f"job '{job.jobname}' {ending}. {notes}")
    if trouble := [line for line in notes.splitlines() if _TROUBLE.search(line)]:
        raise Refused("fio", " ".join(trouble))
    jobs = [_job(job, report.options) for job in listed]
    if not any(job.read or job.write for job in jobs):
        raise Refused("fio", f"no job read or wrote anything. {notes}")
    for each in jobs:
        _check_finished(each)
    disk_reads = sum(disk.read_ios + disk.read_merges for disk in report.disk_util)
    return FioReading(report.version, jobs, notes, disk_reads if report.disk_util else None)


def _job(job: _Job, global_options: dict[str, str]) -> Job:
    options = global_options | job.options
    timed = (block.clat_ns for block in (job.read, job.write) if block.clat_ns)
    return Job(
        name=job.jobname,
        options=options,
        read=_transfer(job.read),
        write=_transfer(job.write),
        major_faults=job.majf,
        median_ns=max((each.percentile.get("50.000000", 0) for each in timed), default=0),
        sync_ns=job.sync.lat_ns.mean if job.sync.lat_ns else 0,
    )


def _transfer(block: _Direction) -> Transfer | None:
    if not block.io_bytes:
        return None
    return Transfer(
        # Until io_kbytes was added, io_bytes itself counted KiB.
        io_bytes=block.io_bytes * (1024 if block.io_kbytes is None else 1),
        bytes_per_s=block.bw * 1024 if block.bw_bytes is None else block.bw_bytes,
        iops=block.iops,
        runtime_ns=block.runtime * 1e6,
        latency_ns=block.lat_ns.mean if block.lat_ns else block.lat.mean * 1e3,
        completion_ns=block.clat_ns.mean if block.clat_ns else block.clat.mean * 1e3,
    )


def _check_finished(job: Job) -> None:
    """An interrupted job reports no error, and fio's word of the signal may have been cut away."""
    transfers = [transfer for transfer in (job.read, job.write) if transfer]
    pattern = job.options.get("rw", "")
    if not transfers or _OTHER_LIMITS & job.options.keys() or ":" in pattern or "trim" in pattern:
        return
    ran_s = max(transfer.runtime_ns for transfer in transfers) / 1e9
    moved_bytes = sum(transfer.io_bytes for transfer in transfers)
    limit = _DURATION.fullmatch(job.options.get("runtime", "0"))
    if limit is None:
        return
    limit_s = int(limit[1]) * _SECONDS.get(limit[2].lower(), 1)
    if limit_s and ran_s >= _SHARE_THAT_IS_WHOLE * limit_s:
        return
    size_bytes = job.option_bytes("size")
    workers = job.option_bytes("numjobs") or 1
    # A command line's --time_based is not echoed, but only such a job moves more than its size.
    looped = size_bytes is not None and moved_bytes > 1.5 * size_bytes * workers
    if limit_s and (looped or job.options.get("time_based", "0") != "0"):
        raise Refused("fio", f"job '{job.name}' stopped after {ran_s:g} s of its {limit_s:g} s")
    if size_bytes and moved_bytes < _SHARE_THAT_IS_WHOLE * size_bytes:
        raise Refused("fio", f"job '{job.name}' stopped after {moved_bytes} of {size_bytes} bytes")


def figures(text: str) -> Reading:
    reading = read(text)
    names = [job.name for job in reading.jobs]
    rows: list[Figure] = []
    unused: list[Unused] = []
    for index, job in enumerate(reading.jobs):
        params: Params = {"job": job.name}
        if names.count(job.name) > 1:
            params["index"] = index
        own = list(_own_read(job, clones=names.count(job.name)))
        found = [*own, *_transfers(job, params)]
        for row in found:
            row.where = f"job {job.name}"
        if own and (doubt := _not_from_disk(job, reading)):
            unused.append(found.pop(0).unused(doubt))
        rows += found
    return Reading(
        source=reading.version, rows=rows, unused=unused, notes=reading.notes.splitlines()
    )


def _not_from_disk(job: Job, reading: FioReading) -> str:
    """The file system answers a direct read of a hole, or of an unwritten extent, by itself."""
    reads = [each.read for each in reading.jobs if each.read and each.is_direct]
    asked = sum(read.iops * max(read.runtime_ns - _DISK_SAMPLE_NS, 0) / 1e9 for read in reads)
    advice = "so the file was sparse, unwritten or cached. Write it in full, and use --direct=1"
    if reading.disk_reads is not None and reading.disk_reads < _SHARE_THAT_IS_WHOLE * asked:
        return f"the disk saw {reading.disk_reads:,} of about {asked:,.0f} reads, {advice}"
    if job.read and job.read.latency_ns < _QUICKEST_DISK_NS:
        return f"no disk answers in {job.read.latency_ns / 1e3:.2g} µs, {advice}"
    if job.options.get("direct") == UNSAID and not (reading.disk_reads and asked):
        return "nothing shows that the reads were direct; add fio's command line, or give its JSON"
    return ""


def _transfers(job: Job, params: Params) -> Iterator[Figure]:
    for name, transfer in (("read", job.read), ("write", job.write)):
        if transfer is None:
            continue
        rows = (
            figure(f"fio.{name}.bandwidth", params, transfer.bytes_per_s, "B/s"),
            figure(f"fio.{name}.latency", params, transfer.latency_ns, "ns"),
            figure(f"fio.{name}.completion_latency", params, transfer.completion_ns, "ns"),
            figure(f"fio.{name}.iops", params, transfer.iops, "Hz"),
        )
        # A job run with disable_lat or gtod_reduce reports 0 for what it did not time.
        yield from (row for row in rows if row.value)


def _own_read(job: Job, clones: int) -> Iterator[Figure]:
    """The job's reads as one of our metrics, if it read as our experiment does."""
    options = job.options
    order = {"read": "sequential", "randread": "random"}.get(options.get("rw", ""))
    block_bytes = job.option_bytes("bs") if "bs" in options else _BLOCK_BYTES
    alike = order and block_bytes == _BLOCK_BYTES and options.get("iodepth", "1") == "1"
    if not (alike and order and job.read and job.read.latency_ns) or clones > 1:
        return
    latency_ns, readers = job.read.latency_ns, job.option_bytes("numjobs") or 1
    if options.get("ioengine") == "mmap":
        if readers == 1 and job.major_faults >= 0.9 * job.read.io_bytes / _BLOCK_BYTES:
            yield figure("page_fault", {"kind": "major"}, latency_ns, "ns")
    elif job.is_direct and readers > 1:
        yield figure("file.contention", {"order": order, "readers": readers}, latency_ns, "ns")
    elif job.is_direct:
        params: Params = {"order": order, "where": "local"}
        if size_bytes := job.option_bytes("size"):
            params["size"] = size_bytes
        remark = "fio does not say where the file was; taken as local"
        yield figure("file.read", params, latency_ns, "ns", remark)
