"""The machine that a kit ran on: what the kit was told, and on Linux what its files say."""

import contextlib
import re
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from osmeter.bundle.machine import Cache, Cpu, Disk, Machine, Memory
from osmeter.kit.records import KERNELS, Results, SystemPath, readable
from osmeter.run.sysroot import describe_copy, inside

_MOST_CPU_SECONDS = 10  # the largest machines take about one
_LONGEST_NAME = 63
_DEEPEST = 100  # folders in a path; Python cannot remove a tree that is far deeper


def _as_told(results: Results) -> Machine:
    start, (system, _, architecture) = results.start, str(results.manifest.kit).partition("-")
    hostname = readable(start.hostname)
    caches = [
        Cache(
            level=c.level,
            kind=c.kind,
            size_bytes=c.size_bytes,
            line_bytes=c.line_bytes,
            shared_cpus=[*range(c.cpu_count)],  # only their number is told
        )
        for c in sorted(start.caches, key=lambda cache: (cache.level, cache.kind))
    ]
    return Machine(
        host=re.sub(r"[^A-Za-z0-9_.-]", "-", hostname)[:_LONGEST_NAME] or "kit",
        hostname=hostname or None,
        architecture=architecture,
        system=readable(start.system) or None,
        virtualization=readable(start.virtualization) or None,
        os=readable(start.os) or None,
        os_family=None if system == "linux" else system,
        kernel_name=KERNELS[system],
        kernel=readable(start.kernel) or None,
        measuring_cpus=start.cpus,
        cpu=Cpu(
            model=readable(start.cpu_model) or None,
            logical_cpus=start.logical_cpus,
            cores=start.cores,
            sockets=start.sockets,
            caches=caches,
        ),
        memory=Memory(
            total_bytes=start.total_bytes,
            available_bytes=start.available_bytes,
            limit_bytes=start.limit_bytes,
            page_bytes=start.page_bytes,
            nodes=start.nodes,
        ),
        disk=Disk(
            data_dir=readable(start.data_dir) or None,
            filesystem=None
            if start.filesystem == "unknown"
            else readable(start.filesystem) or None,
            free_bytes=start.free_bytes,
        ),
    )


def _unpack(paths: list[SystemPath], root: Path) -> None:
    """Links are made last, so that nothing is written through one. Each leads into the root."""
    places = [(inside(root, readable(each.path)), each) for each in paths]
    if any(each.path.count("/") > _DEEPEST for each in paths):
        raise ValueError(f"a path is over {_DEEPEST} folders deep")
    for place, each in places:
        place.parent.mkdir(parents=True, exist_ok=True)
        if each.content is not None:
            place.write_bytes(each.content.encode("latin-1"))
    for place, each in sorted(places, key=lambda pair: pair[1].target is not None):
        with contextlib.suppress(FileExistsError):
            if each.target is None:
                place.mkdir()
            else:
                place.symlink_to(inside(root, readable(each.target)))


@contextlib.contextmanager
def _bounded_in_time() -> Iterator[None]:
    """Made-up links and text can keep a reader of the kernel's files busy for ever."""

    def give_up(*_: object) -> NoReturn:
        raise RuntimeError(f"reading it takes over {_MOST_CPU_SECONDS} s")

    earlier = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, _MOST_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier)


def _overlaid(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    return under | {
        key: _overlaid(under.get(key) or {}, value) if isinstance(value, dict) else value
        for key, value in over.items()
        if value not in (None, [])
    }


def _from_files(results: Results, told: Machine) -> Machine:
    start, data_dir = results.start, told.disk.data_dir or ""
    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch, _bounded_in_time():
        root = Path(scratch).resolve()
        _unpack([*results.paths, SystemPath(start.data_dir)], root)
        found = describe_copy(root, start.cpus, data_dir, start.local_address, start.interface)
    machine = msgspec.convert(_overlaid(msgspec.to_builtins(told), found), Machine)
    # These are asked of the running system, which here would be ours.
    machine.architecture, machine.disk.free_bytes = told.architecture, told.disk.free_bytes
    machine.memory.page_bytes = told.memory.page_bytes
    # The series were fitted to these.
    machine.memory.available_bytes = told.memory.available_bytes
    machine.memory.limit_bytes = told.memory.limit_bytes
    return machine


def machine_of(results: Results) -> tuple[Machine, list[str]]:
    """And what is wrong with its description."""
    told = _as_told(results)
    if not (results.paths and results.is_described):
        return told, []
    try:
        return _from_files(results, told), []
    except (OSError, ValueError, LookupError, ArithmeticError, RuntimeError) as error:
        why = error.strerror if isinstance(error, OSError) else str(error)[:200]
        return told, [f"The kit's copy of /sys and /proc is not as a kernel makes them ({why})."]
