"""Seals a run's folder into a bundle, however far the run got."""

from collections.abc import Sequence
from pathlib import Path

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.manifest import Manifest, timestamp
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.sums import write_sums
from osmeter.bundle.writing import write_atomically, write_manifest
from osmeter.derive.analysis import ANALYSIS_VERSION, analyse
from osmeter.derive.tabulate import Tables

__all__ = ["ANALYSIS_VERSION", "seal", "timestamp", "write_tables"]


def write_tables(folder: Path, tables: Tables) -> None:
    write_atomically(folder / "rounds.csv", format_rows(RoundRow, tables.rounds))
    write_atomically(folder / "summary.csv", format_rows(SummaryRow, tables.summary))
    write_atomically(folder / "checks.csv", format_rows(CheckRow, tables.checks))


def seal(folder: Path, problems: Sequence[str] = (), finished: str | None = None) -> Manifest:
    """`problems` are those that only the controller saw, such as a lost host."""
    bundle = Bundle(folder)
    analysis = analyse(bundle)
    write_tables(folder, analysis.tables)
    manifest = bundle.manifest
    manifest.problems = list(dict.fromkeys([*problems, *analysis.problems]))
    manifest.complete = not manifest.problems
    manifest.analysis_version = ANALYSIS_VERSION
    manifest.finished = finished or timestamp()
    manifest.measuring_s = round(max(analysis.measuring_s.values(), default=0.0), 2)
    write_manifest(folder, manifest)
    write_sums(folder)
    return manifest
