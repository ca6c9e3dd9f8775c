"""SHA256SUMS, in the form that `sha256sum -c` reads."""

import hashlib
import re
from pathlib import Path

from osmeter.bundle.limits import (
    FRESH_COPY,
    MAX_FILES,
    MAX_FOLDER_BYTES,
    MAX_JSON_BYTES,
    REPAIR,
    damaged,
    read_limited,
)
from osmeter.bundle.writing import write_atomically
from osmeter.errors import BadInput, Finding, OsmeterError

SUMS = "SHA256SUMS"
TABLES = ("checks.csv", "rounds.csv", "summary.csv")
_TOP_FILES = ("manifest.json", *TABLES)
_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_SHOWN = 10


def summed_files(folder: Path) -> list[str]:
    """The files that make the bundle. The report, hidden files and the user's own are not."""
    names = [name for name in _TOP_FILES if (folder / name).exists()]
    for part in ("machines", "raw"):
        if (folder / part).is_symlink():
            raise damaged(folder / part, "it is a link")
        for path in (folder / part).rglob("*"):
            relative = path.relative_to(folder)
            hidden = any(name.startswith(".") for name in relative.parts)
            if not hidden and (path.is_symlink() or not path.is_dir()):
                names.append(relative.as_posix())
            if len(names) > MAX_FILES:
                raise BadInput(f"{folder} has more than the limit of {MAX_FILES:,} files.")
    if sum((folder / name).lstat().st_size for name in names) > MAX_FOLDER_BYTES:
        raise BadInput(f"{folder} is larger than the limit of {MAX_FOLDER_BYTES >> 30} GiB.")
    return sorted(names)


def _sha256(path: Path) -> str:
    return hashlib.sha256(read_limited(path)).hexdigest()


def write_sums(folder: Path) -> None:
    lines = (f"{_sha256(folder / name)}  {name}\n" for name in summed_files(folder))
    write_atomically(folder / SUMS, "".join(lines).encode())


def read_sums(folder: Path) -> dict[str, str]:
    sums = {}
    lines = read_limited(folder / SUMS, MAX_JSON_BYTES).decode(errors="replace").splitlines()
    for number, line in enumerate(lines, 1):
        match = _LINE.fullmatch(line)
        if match is None:
            raise damaged(folder / SUMS, f"line {number} is not a sum and a name")
        sums[match[2]] = match[1]
    return sums


def check_sums(folder: Path) -> int:
    """Returns the number of files checked. Raises Finding, naming each one that is wrong."""
    sums, present = read_sums(folder), set(summed_files(folder))
    faults = [f"{name} is missing" for name in sorted({*sums, *_TOP_FILES} - present)]
    for name in sorted(present):
        if name not in sums:
            faults.append(f"{name} was added after sealing")
        elif _sha256(folder / name) != sums[name]:
            faults.append(f"{name} has changed")
    if faults:
        more = f"; and {len(faults) - _SHOWN} more" if len(faults) > _SHOWN else ""
        listed = "; ".join(faults[:_SHOWN])
        advice = REPAIR if all(fault.startswith(TABLES) for fault in faults) else FRESH_COPY
        raise Finding(f"The bundle is damaged: {listed}{more}. {advice}")
    return len(present)


def describe_damage(folder: Path) -> str:
    """What `check_sums` would raise; empty if nothing."""
    try:
        check_sums(folder)
    except OsmeterError as error:
        return str(error).replace(f"{folder}/", "")
    return ""


def check_sums_of(folder: Path, names: tuple[str, ...]) -> None:
    """As `check_sums`, for the files whose names begin with one of `names`."""
    sums = read_sums(folder)
    for name in sorted({*sums, *_TOP_FILES}):
        wanted = name.startswith(names) and ".." not in Path(name).parts
        if wanted and _sha256(folder / name) != sums.get(name):
            raise damaged(folder / name, "it has changed since the bundle was sealed")
