"""The libFuzzer targets in native/: how they are built, and their seeds."""

import re
from pathlib import Path

from osmeter.bundle.machine import Machine
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series, plan_text
from osmeter.locations import project_root
from tools.instrumented import build_instrumented

_REQUESTS = (
    "echo bytes=4\nping",
    "stream direction=down payload=64 reads=plain ms=200\n\n\n\n",
    "stream direction=up payload=4 reads=batched ms=1\n" + "abcd" * 4 + "abc\0",
    "accept\n\n\n",
    "iperf3 port=7401\n\n",
    "file_prepare size=1048576 server_cache=warm\nfile_disk\n",
    "file_prepare size=1048576 server_cache=cold\nfile_read size=1048576 order=random ms=9 key=7\n",
)


def _peer_seeds() -> list[bytes]:
    return [f"osmeter-peer 1\n{request}".encode() for request in _REQUESTS]


def _plan_seeds() -> list[bytes]:
    machine = Machine(host="seed", measuring_cpus=[0, 1])
    plans = (
        plan_text({"experiment": name, "deadline_s": 9}, fit_series(name, "smoke", machine)[:3])
        for name in specs()
    )
    return [plan.encode() for plan in plans]


NATIVE_SEEDS = {"peer": _peer_seeds, "plan": _plan_seeds}


def build_fuzzer(binary: Path) -> Path:
    sources = sorted((Path(__file__).parent / "native").glob("*.c"))
    wrapped = {name for s in sources for name in re.findall(r"__wrap_(\w+)\(", s.read_text())}
    command = ["clang", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    command += ["-Dmain=bench_main", *(f"-Wl,--wrap={name}" for name in sorted(wrapped))]
    return build_instrumented([*command, *map(str, sources)], project_root(), binary)
