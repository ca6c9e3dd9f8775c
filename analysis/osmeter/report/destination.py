"""Where a report goes. It is never among the files that a bundle's sums cover."""

import os
import re
from pathlib import Path

from osmeter.errors import BadInput

_SUMMED_FOLDERS = ("raw", "machines")


def _is_ours(folder: Path) -> bool:
    """A bundle may come from anyone, and a link in it could lead the report over other files."""
    if folder.is_symlink() or any(path.is_symlink() for path in folder.glob("*")):
        return False
    return os.access(folder if folder.exists() else folder.parent, os.W_OK)


def report_folder(bundle_path: Path, wanted: Path | None) -> Path:
    """`wanted`; or report/ in the bundle; or, if that cannot be written, NAME-report here."""
    if wanted is None:
        if bundle_path.is_dir() and _is_ours(bundle_path / "report"):
            return bundle_path / "report"
        wanted = Path(re.sub(r"\.(tar\.gz|tgz)$", "", bundle_path.resolve().name) + "-report")
    for part in _SUMMED_FOLDERS:
        if wanted.resolve().is_relative_to(bundle_path.resolve() / part):
            raise BadInput(
                f"{wanted} is inside the bundle's {part}/, where a new file would break its sums. "
                "Name another folder with -o."
            )
    if wanted.exists() and not wanted.is_dir():
        raise BadInput(f"{wanted} is a file. -o names the folder to write the report in.")
    return wanted
