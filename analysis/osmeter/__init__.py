"""osmeter: what an operating system and its hardware cost, with evidence for every number."""

import os

TYPE_CHECKING = False  # as typing's, which takes longer to import than all else here
if TYPE_CHECKING:
    from osmeter.report.records import Records

__version__ = "0.1.0"


def load(bundle: str | os.PathLike[str]) -> "Records":
    """A bundle's tables, with each parameter as a column. See docs/python.md.

    Raises `osmeter.errors.OsmeterError` if it is no bundle, or is damaged.
    """
    from pathlib import Path

    from osmeter.report.records import read_records

    return read_records(Path(bundle).expanduser())
