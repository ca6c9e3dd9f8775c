"""Where osmeter's own files are, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def is_checkout() -> bool:
    return not (_PACKAGE / "project").is_dir()


def project_root() -> Path:
    """The folder that holds run-all.yml, all that it reads, and bench-src/."""
    return _PACKAGE.parents[1] if is_checkout() else _PACKAGE / "project"


def experiments_dir(root: Path) -> Path:
    """The experiments of the project at `root`, which a wheel has beside that folder."""
    package = _PACKAGE if root == project_root() else root / "analysis" / "osmeter"
    return package / "experiments"


def cache_dir() -> Path:
    """osmeter's folder in the user's cache. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "osmeter"
