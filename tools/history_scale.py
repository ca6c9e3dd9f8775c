"""Measures `osmeter history` over 100 and 1,000 bundles: python -m tools.history_scale [BUNDLE].

With a real bundle, each night is that bundle with noise on its figures. Exits 1 on a miss.
"""

import argparse
import copy
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import SummaryRow
from osmeter.bundle.sums import write_sums
from osmeter.history.nights import format_time
from tools.simulated_nights import FIRST_NIGHT, Noise, noise_factors, simulate, write_night

FEW, MANY = 100, 1000
MOST_TIMES, MOST_BYTES = 10, 500 * 10**6
_ROWS_OF_A_FULL_RUN = 450


class Usage(NamedTuple):
    cpu_s: float
    peak_bytes: int


def _write_copies(model: Path, results: Path) -> None:
    """Without the raw data, which `history` does not open."""
    bundle = Bundle(model)
    factors = noise_factors(len(bundle.summary), Noise(), seed=1)
    for number in range(MANY):
        folder, manifest = results / f"night-{number:04}", copy.copy(bundle.manifest)
        shutil.copytree(model, folder, ignore=shutil.ignore_patterns("raw", "report"))
        manifest.started = format_time(FIRST_NIGHT + timedelta(days=number))
        rows = list(map(copy.copy, bundle.summary))
        for row, factor in zip(rows, next(factors), strict=True):
            row.value = row.value and row.value * factor
        (folder / "manifest.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        (folder / "summary.csv").write_bytes(format_rows(SummaryRow, rows))
        write_sums(folder)


def write_history(results: Path, model: Path | None) -> None:
    if model:
        _write_copies(model, results)
        return
    for night in simulate(MANY, seed=1):
        write_night(results, night, _ROWS_OF_A_FULL_RUN - len(night.rows))


def measure(results: Path, options: list[str]) -> Usage:
    command = [sys.executable, "-m", "osmeter", "history", str(results), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        complaint = child.stderr.read() if child.stderr else b""
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode > 1 or b"Traceback" in complaint:
        sys.exit(complaint.decode())
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit_bytes)


def _report(title: str, few: list[Usage], many: list[Usage]) -> bool:
    few_s, many_s = (statistics.median(usage.cpu_s for usage in side) for side in (few, many))
    peak_bytes = max(usage.peak_bytes for usage in many)
    met = many_s < MOST_TIMES * few_s and peak_bytes < MOST_BYTES
    print(
        f"history {title}: {few_s:.2f} s of CPU for {FEW} bundles, {many_s:.2f} s for {MANY:,}: "
        f"{many_s / few_s:.1f} times (under {MOST_TIMES}); {peak_bytes / 1e6:.0f} MB "
        f"(under {MOST_BYTES / 1e6:.0f}): {'met' if met else 'MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, nargs="?", help="a bundle's folder to copy")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="osmeter-history-") as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        write_history(many, arguments.bundle)
        for folder in sorted(many.iterdir())[:FEW]:
            shutil.copytree(folder, few / folder.name)
        met = []
        for options in (["--json"], ["--html", f"{scratch}/history.html"]):
            pairs = [
                (measure(few, options), measure(many, options)) for _ in range(arguments.repeats)
            ]
            met.append(_report(options[0], *map(list, zip(*pairs, strict=True))))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
