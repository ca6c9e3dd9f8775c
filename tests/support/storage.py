"""Disks, mounts and cgroups of a test's own, and ways to spoil a test file or fio's report."""

import json
import mmap
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.bench import Bench
from tests.support.network import require, wait_until

MIB = 1 << 20
CGROUPS = Path("/sys/fs/cgroup")


@pytest.fixture(name="bench")
def disk_bench(binary):
    """A bench in /var/tmp, since /tmp may be in memory."""
    with tempfile.TemporaryDirectory(prefix="osmeter-test-", dir="/var/tmp") as folder:
        (Path(folder) / "data").mkdir()
        yield Bench(binary, Path(folder))


def require_root(purpose):
    if os.geteuid() != 0:
        pytest.skip(f"needs root, for {purpose}")


def file_in(folder, size, number=0):
    return folder / f"osmeter-blocks-{size}.{number}"


def plant(path, size, kind):
    """Puts a file of the right size, but not ours, where ours belongs."""
    with path.open("wb") as file:
        if kind == "sparse":
            file.truncate(size)
        elif kind == "preallocated":
            os.posix_fallocate(file.fileno(), 0, size)
        else:
            file.write(os.urandom(size))


@contextmanager
def pinned_in_cache(path):
    """Eviction passes over pages that someone has mapped."""
    flags = mmap.MAP_SHARED | mmap.MAP_POPULATE
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, flags, mmap.PROT_READ) as pages:
        pages[:: mmap.PAGESIZE]  # a guest's first touch of a page can be as slow as a disk
        yield


@contextmanager
def mounted(point, *command):
    """The command mounts something on the point, which is its last argument."""
    require_root("mounts")
    require(command[0])
    point.mkdir(exist_ok=True)
    done = subprocess.run([*command, point], capture_output=True, text=True, check=False)
    if done.returncode:
        pytest.skip(f"cannot mount here: {done.stderr}")
    try:
        yield point
    finally:
        subprocess.run(["umount", "--lazy", point], check=True)


def tmpfs(point):
    return mounted(point, "mount", "-t", "tmpfs", "tmpfs")


def loop_disk(folder, size):
    require("mkfs.ext4")
    plant(folder / "disk.img", size, "sparse")
    subprocess.run(["mkfs.ext4", "-q", "-b", "4096", "-m", "0", folder / "disk.img"], check=True)
    return mounted(folder / "disk", "mount", "-o", "loop", folder / "disk.img")


@contextmanager
def cloud_volume(folder, reads_per_s):
    """The disk that `loop_disk` left, behind a throttle that saves up a second's reads when idle.

    Write its files beforehand: QEMU 7.2's export loses large direct writes.
    """
    require_root("mounts")
    require("qemu-storage-daemon")
    image, export = folder / "disk.img", folder / "export"
    export.touch()
    limits = f"x-iops-read={reads_per_s},x-iops-read-max={reads_per_s}"
    disk = f"throttle,node-name=disk,throttle-group=limits,file.driver=file,file.filename={image}"
    command = ["qemu-storage-daemon", "--object", f"throttle-group,id=limits,{limits}"]
    command += ["--blockdev", disk]
    command += ["--export", f"fuse,id=export,node-name=disk,mountpoint={export},writable=on"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            wait_until(lambda: daemon.poll() is not None or export.stat().st_size)
            if daemon.poll() is not None:
                pytest.skip(f"QEMU cannot export a disk here: {daemon.stderr.read()}")
            attach = ["losetup", "--find", "--show", "--direct-io=on", export]
            device = subprocess.check_output(attach, text=True).strip()
            try:
                with mounted(folder / "disk", "mount", device) as point:
                    yield point
            finally:
                subprocess.run(["losetup", "--detach", device], check=True)
        finally:
            daemon.terminate()


@dataclass
class Cgroup:
    folder: Path

    @property
    def prefix(self):
        return ["sh", "-c", 'echo 0 > "$0" && exec "$@"', self.folder / "cgroup.procs"]

    def children(self):
        return [path for path in self.folder.iterdir() if path.is_dir()]


@contextmanager
def _cgroup(controller, v1_setting, v2_setting):
    require_root("cgroups")
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = next((path for _, names, path in lines if names == controller), None)
    parent = CGROUPS if own is None else CGROUPS / controller / own.lstrip("/")
    name, value = v2_setting if own is None else v1_setting
    group = Cgroup(parent / f"osmeter-test-{secrets.token_hex(4)}")
    try:
        group.folder.mkdir()
    except OSError as error:
        pytest.skip(f"cannot make a cgroup: {error}")
    try:
        if not (group.folder / name).exists():
            pytest.skip(f"the kernel offers no {name}")
        (group.folder / name).write_text(value)
        yield group
    finally:
        wait_until(lambda: not (group.folder / "cgroup.procs").read_text())
        group.folder.rmdir()


def memory_cgroup(limit):
    return _cgroup("memory", ("memory.limit_in_bytes", str(limit)), ("memory.max", str(limit)))


def throttle(folder, *, reads_per_s=None, written_bytes_per_s=None):
    """Slows the folder's disk down, for the processes in the cgroup alone."""
    device = f"{os.major(folder.stat().st_dev)}:{os.minor(folder.stat().st_dev)}"
    v1, v2 = ("read_iops", "riops") if reads_per_s else ("write_bps", "wbps")
    rate = reads_per_s or written_bytes_per_s
    v1_setting = f"blkio.throttle.{v1}_device", f"{device} {rate}"
    return _cgroup("blkio", v1_setting, ("io.max", f"{device} {v2}={rate}"))


def assert_throttled(result, reads_per_s, readers=1):
    """No round is quicker than the throttle, which grants reads a tenth of a second at a time."""
    assert result.samples()
    for sample in result.samples():
        assert 0 < sample["count"] <= reads_per_s * (sample["elapsed_ns"] / 1e9 / readers + 0.2)


def with_fio(series):
    require("fio")
    return [series, {"tool": "fio", **series}]


def fio_jobs(result):
    """The jobs in each of fio's reports."""
    texts = ((result.out / s["output"]).read_text() for s in result.samples(tool="fio"))
    return [json.loads(text[text.index("{") :])["jobs"] for text in texts]


def make_fio_report(result, factor):
    """Six rounds from the first: ours as they were, and fio's at `factor` times our figure."""
    (ours,) = result.samples(tool=None)
    (theirs,), (jobs,) = result.samples(tool="fio"), fio_jobs(result)
    theirs.update(elapsed_ns=ours["elapsed_ns"], count=ours["count"])
    for job in jobs:
        job["read"]["lat_ns"]["mean"] = factor * ours["elapsed_ns"] / ours["count"]
    (result.out / theirs["output"]).write_text(json.dumps({"fio version": "fio-3", "jobs": jobs}))
    samples = [record for record in result.records if record["type"] == "sample"]
    result.records[-1:-1] = [{**s, "round": number} for s in samples for number in range(2, 7)]


def without_tools(folder):
    """An environment in which no tool is installed."""
    return {"PATH": str(folder)}


def as_nobody(bench):
    """A bench that an unprivileged user can run, and the prefix that becomes that user."""
    require_root("changing user")
    require("setpriv")
    bench.folder.chmod(0o755)
    (bench.folder / "data").chmod(0o777)
    binary = Path(shutil.copy(bench.binary, bench.folder))
    prefix = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--reset-env"]
    return Bench(binary, bench.folder), prefix
