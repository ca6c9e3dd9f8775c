"""How often the audit is wrong: `python -m tools.disturbance FOLDER`, on an idle machine.

It makes short runs of this machine, one experiment each, taking the experiments in turn: first
alone, then beside a busy loop on the measuring CPU. Exits 1 unless under 1 idle run in 20 has a
disturbed row, and every row beside the loop blames other work.
"""

import argparse
import itertools
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import select_experiments
from osmeter.report.disturbances import causes, is_disturbed

MOST_FLAGGED = 1 / 20


@contextmanager
def busy_loop(cpu: int) -> Iterator[None]:
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as loop:
        try:
            os.sched_setaffinity(loop.pid, {cpu})  # from here, so that it is there before we go on
            yield
        finally:
            loop.kill()


def measured_rows(experiment: str, profile: str, folder: Path) -> list[SummaryRow]:
    command = [sys.executable, "-m", "osmeter", "run", "--profile", profile, "--only", experiment]
    subprocess.run([*command, "--out", str(folder)], stdout=subprocess.DEVNULL, check=True)
    rows = [row for row in Bundle(folder / "latest").summary if row.rounds]
    found = "; ".join(f"{cause.text} ({len(cause.rows)} of {len(rows)})" for cause in causes(rows))
    print(f"{folder.name}  {experiment:<17} {found or 'calm'}", flush=True)
    return rows


def main() -> int:
    local = [name for name in select_experiments([]) if "nfs" not in specs()[name].needs]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the bundles")
    parser.add_argument("--profile", default="quick")
    parser.add_argument("--only", default=",".join(local), metavar="A,B")
    parser.add_argument("--idle", type=int, default=2 * len(local), metavar="RUNS")
    parser.add_argument("--busy", type=int, default=len(local), metavar="RUNS")
    options = parser.parse_args()

    def runs(kind: str, count: int) -> list[list[SummaryRow]]:
        names = itertools.islice(itertools.cycle(options.only.split(",")), count)
        return [measured_rows(name, options.profile, options.folder / kind) for name in names]

    flagged = sum(any(map(is_disturbed, rows)) for rows in runs("idle", options.idle))
    with busy_loop(min(os.sched_getaffinity(0))):
        busy = runs("busy", options.busy)
    caught = sum(all(f"{DISTURBED}other work" in row.note for row in rows) for rows in busy)
    print(f"Idle runs flagged: {flagged} of {options.idle} (target: under 1 in 20)")
    print(f"Busy loops caught: {caught} of {options.busy} (target: all)")
    return int(flagged >= max(1, MOST_FLAGGED * options.idle) or caught < options.busy)


if __name__ == "__main__":
    sys.exit(main())
