"""`make bench`: prints the table of docs/performance.md."""

import argparse
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.errors import BadInput, OsmeterError
from osmeter.locations import cache_dir
from tools.peers.outcome import Outcome
from tools.peers.parts import GROUPS, PARTS, outcomes_of, select
from tools.peers.side_by_side import SPREAD
from tools.peers.table import markdown
from tools.peers.whole_runs import whole_run_in
from tools.peers.workspace import Workspace, say


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.peers", description=__doc__)
    parser.add_argument("--only", default="", help=f"any of {','.join([*PARTS, *GROUPS])}")
    parser.add_argument("--lmbench", default="", help="the folder of lmbench's programs")
    parser.add_argument("--bundles", default="", help="A,B: whole runs that need not be repeated")
    parser.add_argument("--turns", type=int, default=10, help="of each side in a comparison")
    return parser.parse_args()


def _workspace(arguments: argparse.Namespace, scratch: Path) -> Workspace:
    if arguments.turns < FEWEST_ROUNDS:
        raise BadInput(f"An interval needs at least {FEWEST_ROUNDS} turns.")
    lmbench = Path(arguments.lmbench).expanduser().absolute() if arguments.lmbench else None
    if lmbench and not os.access(lmbench / "lat_mem_rd", os.X_OK):
        raise BadInput(f"{lmbench} has no program lat_mem_rd. Name lmbench's bin/SYSTEM folder.")
    workspace = Workspace(scratch, arguments.turns, lmbench)
    for name in filter(None, arguments.bundles.split(",")):
        bundle = whole_run_in(Path(name).expanduser().resolve())
        if workspace.bundles.setdefault(bundle.manifest.profile, bundle) is not bundle:
            raise BadInput(f"{name} is a second {bundle.manifest.profile} run. Name one of each.")
    return workspace


def _measure(workspace: Workspace, parts: list[str]) -> None:
    outcomes: list[Outcome] = []
    try:
        for name in parts:
            start = time.monotonic()
            say(f"{name} begins")
            for outcome in outcomes_of(name, workspace):
                outcomes.append(outcome)
            say(f"{name} took {time.monotonic() - start:.0f} s")
    finally:  # what took minutes is not lost to Ctrl-C
        if outcomes:
            print(markdown(sorted(outcomes, key=lambda row: row.title.startswith(SPREAD))))


def main() -> int:
    arguments = _arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if sys.platform != "linux":
            raise BadInput("make bench measures this machine, which must run Linux.")
        cache_dir().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="bench-", dir=cache_dir()) as scratch:
            _measure(_workspace(arguments, Path(scratch)), select(arguments.only))
    except OsmeterError as error:
        say(str(error))
        return error.exit_status
    except KeyboardInterrupt:
        say("interrupted")
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
