"""Brings back a table that was edited, as by a spreadsheet. The sums are never rewritten."""

import hashlib
import itertools
from pathlib import Path

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.limits import read_limited
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.sums import check_sums_of, read_sums
from osmeter.bundle.writing import write_atomically
from osmeter.derive.verify import derive_again
from osmeter.errors import BadInput, Finding


def _set_aside(path: Path) -> Path:
    names = (path.with_suffix(f".edited{number}.csv") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def repair_tables(folder: Path) -> list[str]:
    """Returns what was done. A table is written only if it comes out as it was sealed."""
    if not folder.is_dir():
        raise BadInput(f"--repair needs a bundle's folder, and {folder} is not a folder.")
    bundle, sums = Bundle(folder), read_sums(folder)

    def is_sealed(name: str, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == sums.get(name)

    check_sums_of(folder, ("manifest.json", "machines/", "raw/"))
    tables, remarks = derive_again(bundle).tables, []
    for name, content in (
        ("summary.csv", format_rows(SummaryRow, tables.summary)),
        ("rounds.csv", format_rows(RoundRow, tables.rounds)),
        ("checks.csv", format_rows(CheckRow, tables.checks)),
    ):
        path = folder / name
        if path.exists() and is_sealed(name, read_limited(path)):
            continue
        if not is_sealed(name, content):
            raise Finding(
                f"{path} cannot be rebuilt here exactly as it was sealed. Try where the run was "
                "started, with the osmeter that made it. Or get a fresh copy of it."
            )
        kept = f" The edited one is now {_set_aside(path).name}." if path.exists() else ""
        write_atomically(path, content)
        remarks.append(f"Rebuilt {name} from the raw data.{kept}")
    return remarks
