"""`make fuzz`: runs the targets side by side, and fails if any of them finds something."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from osmeter.errors import Finding, OsmeterError, unknown_choice
from osmeter.locations import project_root
from tools.fuzz.native_targets import NATIVE_SEEDS, build_fuzzer
from tools.fuzz.python_targets import PYTHON_TARGETS

TARGETS = (*NATIVE_SEEDS, *PYTHON_TARGETS)
WORK = project_root() / "build" / "fuzz"
# Slow inputs are caught by their CPU time. This is for a wait that never ends.
_HANG_S = 300


def _start(name: str, seconds: int) -> "subprocess.Popen[bytes]":
    folder = WORK / name
    corpus, scratch = folder / "corpus", folder / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    corpus.mkdir(exist_ok=True)
    if name in NATIVE_SEEDS:
        for number, seed in enumerate(NATIVE_SEEDS[name]()):
            (corpus / f"seed{number}").write_bytes(seed)
        command = [str(WORK / "native"), f"--{name}", str(corpus), "-close_fd_mask=2"]
    else:
        command = [sys.executable, "-m", "tools.fuzz.one", name, str(corpus)]
    command += [f"-max_total_time={seconds}", f"-timeout={_HANG_S}", "-max_len=16384"]
    command += [f"-dict={Path(__file__).with_name('words.dict')}", f"-artifact_prefix={folder}/"]
    command += ["-print_final_stats=1", "-detect_leaks=0", f"-report_slow_units={_HANG_S}"]
    environment = {"PYTHONPATH": str(project_root()), "TMPDIR": str(scratch)}
    with (folder / "log").open("wb") as log:
        return subprocess.Popen(
            command,
            cwd=scratch,
            env={**os.environ, **environment, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )


def _finish(name: str, process: "subprocess.Popen[bytes]") -> bool:
    """Prints the target's line. Returns whether it ran, and found nothing."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    shutil.rmtree(WORK / name / "scratch")
    log = (WORK / name / "log").read_text(errors="replace")
    executions, edges = (
        int(["0", *re.findall(pattern, log)][-1])
        for pattern in (r"number_of_executed_units: (\d+)", r" cov: (\d+)")
    )
    clean = process.returncode == 0 and executions > 0
    outcome = "nothing" if clean else f"see {WORK / name / 'log'}"
    cpu_s = usage.ru_utime + usage.ru_stime
    print(f"{name:<12}{executions:>12,}{cpu_s:>8.0f}{edges:>8,}  {outcome}", flush=True)
    return clean


def fuzz(names: list[str], seconds: int) -> None:
    for name in names:
        if name not in TARGETS:
            raise unknown_choice("target", name, TARGETS)
    WORK.mkdir(parents=True, exist_ok=True)
    if NATIVE_SEEDS.keys() & names:
        build_fuzzer(WORK / "native")
    with ExitStack() as stack:
        running = {}
        for name in names:
            running[name] = _start(name, seconds)
            stack.callback(running[name].kill)
        print(f"{'Target':<12}{'Executions':>12}{'CPU s':>8}{'Edges':>8}  Found", flush=True)
        failed = [name for name, process in running.items() if not _finish(name, process)]
    if failed:
        raise Finding(f"Look at {', '.join(failed)}. Each input at fault is beside its log.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int)
    parser.add_argument("targets", nargs="*", help=", ".join(TARGETS))
    arguments = parser.parse_args()
    try:
        fuzz(list(dict.fromkeys(arguments.targets or TARGETS)), max(1, arguments.seconds))
    except OsmeterError as error:
        print(f"osmeter: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
