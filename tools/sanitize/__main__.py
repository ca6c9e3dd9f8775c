"""`make sanitize`: every experiment's smoke series and the peer, under each sanitizer."""

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from osmeter.bundle.machine import Machine
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from osmeter.errors import BrokenRun, Finding, OsmeterError, unknown_choice
from osmeter.locations import project_root
from tools.instrumented import build_instrumented
from tools.sanitize.runner import Runner

# One build each: combined with ASan, gcc's UBSan ignores log_path.
SANITIZERS = ("address", "undefined", "thread")
_PLANTED = Path(__file__).with_name("planted.c")


def sanitize(sanitizer: str, root: Path, scratch: Path, experiments: list[str]) -> list[str]:
    """Returns each report, and each failure: a series that broke off was not checked whole."""
    if sanitizer not in SANITIZERS:
        raise unknown_choice("sanitizer", sanitizer, SANITIZERS)
    checks = sanitizer + ",float-cast-overflow" * (sanitizer == "undefined")
    command = [*shlex.split(os.environ.get("CC") or "gcc"), f"-fsanitize={checks}", str(_PLANTED)]
    runner = Runner(build_instrumented(command, root, scratch / "osmeter-bench"), scratch)
    runner.measure({"experiment": "planted"}, [{"fault": sanitizer}])
    if not any(_PLANTED.name in report for report in runner.take_reports()):
        raise BrokenRun(f"The {sanitizer} sanitizer missed a planted fault. Try another CC.")

    machine = Machine(host="sanitized", measuring_cpus=sorted(os.sched_getaffinity(0)))
    records = []
    with runner.peer() as remote:
        for name in experiments:
            series = fit_series(name, "smoke", machine)
            records += runner.measure({"experiment": name, **remote}, series)
    reports, counts = runner.take_reports(), Counter(record["type"] for record in records)
    tally = f"{counts['sample']} samples, {counts['skipped']} skipped, {counts['failed']} failed"
    print(f"{sanitizer}: the planted fault was reported; then {tally}, {len(reports)} reports")
    for reason in dict.fromkeys(r["reason"] for r in records if r["type"] == "skipped"):
        print(f"  skipped: {reason}")
    return reports + [str(record) for record in records if record["type"] == "failed"]


def main(sanitizers: list[str]) -> None:
    root, faults = project_root(), []
    (root / "build").mkdir(exist_ok=True)
    for sanitizer in sanitizers:
        # Not in /tmp, which may be memory: the disk experiments would then be skipped.
        with tempfile.TemporaryDirectory(prefix="sanitize-", dir=root / "build") as scratch:
            faults += sanitize(sanitizer, root, Path(scratch), list(specs()))
    if faults:
        raise Finding("\n".join(["The sanitized runs are not clean.", *faults]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sanitizers", nargs="*", help=", ".join(SANITIZERS))
    try:
        main(parser.parse_args().sanitizers or list(SANITIZERS))
    except OsmeterError as error:
        print(f"osmeter: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
