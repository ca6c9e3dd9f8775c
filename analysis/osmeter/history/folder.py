"""Reads a folder of bundles. An entry that is not a night is left out, with the reason."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from osmeter.bundle.opening import open_bundle
from osmeter.errors import BadInput, OsmeterError
from osmeter.history.nights import Night, nights_of

ACCEPTED_FILE = "accepted.yml"
PUBLISHED_FOLDER = "nightly"
MAX_ENTRIES = 20_000
_PACKED = (".tar.gz", ".tgz")
_BUNDLE_FILES = ("manifest.json", "SHA256SUMS", "rounds.csv")


class LeftOut(NamedTuple):
    name: str
    kind: Literal["damaged", "copy", "stray", "misdated"]
    reason: str


@dataclass
class Folder:
    path: Path
    nights: list[Night] = field(default_factory=list)  # oldest first
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def damaged(self) -> list[LeftOut]:
        return [entry for entry in self.left_out if entry.kind == "damaged"]


def _entries(path: Path) -> list[Path]:
    if not path.is_dir():
        fault = "is a file" if path.exists() else "does not exist"
        raise BadInput(f"{path} {fault}. Name the folder that holds the bundles, such as results.")
    if (path / "manifest.json").exists():
        raise BadInput(
            f"{path} is one bundle. Name the folder that holds them all: {path.resolve().parent}"
        )
    entries = [
        entry
        for entry in path.iterdir()
        if not entry.name.startswith(".") and entry.name not in (ACCEPTED_FILE, PUBLISHED_FOLDER)
    ]
    if len(entries) > MAX_ENTRIES:
        raise BadInput(
            f"{path} has more than the limit of {MAX_ENTRIES:,} entries. Move the oldest elsewhere."
        )
    # Of several names for one run, the first in this order is kept.
    return sorted(entries, key=lambda e: (e.is_symlink(), not e.is_dir(), len(e.name), e.name))


def _why_stray(entry: Path) -> str:
    if not entry.exists():
        return "It is a broken link."
    if not entry.is_dir():
        return "" if entry.is_file() and entry.name.endswith(_PACKED) else "It is not a bundle."
    if any((entry / name).exists() for name in _BUNDLE_FILES):
        return ""
    if any(entry.glob("*/manifest.json")):
        return "It holds bundles of its own, and subfolders are not searched."
    return "It is not a bundle."


def _read_entry(entry: Path) -> list[Night] | LeftOut:
    try:
        if reason := _why_stray(entry):
            return LeftOut(entry.name, "stray", reason)
        with open_bundle(entry) as bundle:
            if bundle.manifest.ab:
                return LeftOut(entry.name, "stray", "It is from `osmeter ab`, not a plain run.")
            return nights_of(bundle, entry.name)
    except OsmeterError as error:
        return LeftOut(entry.name, "damaged", str(error))
    except OSError as error:
        return LeftOut(entry.name, "damaged", f"It cannot be read: {error.strerror or error}.")


def _same_figures(one: list[Night], other: list[Night]) -> bool:
    """Names are not compared, because redacting changes them."""
    ours, theirs = (
        sorted(repr([row.value for row in night.rows.values()]) for night in nights)
        for nights in (one, other)
    )
    return ours == theirs


def _without_copies(bundles: list[list[Night]], left_out: list[LeftOut]) -> list[Night]:
    """A run counts once, or it would confirm itself. So does a run copied before its resume."""
    runs: dict[tuple[datetime, int], list[list[Night]]] = {}
    for nights in sorted(bundles, key=lambda nights: not nights[0].setup.manifest.complete):
        manifest = nights[0].setup.manifest
        kept = runs.setdefault((nights[0].started, manifest.seed), [])
        twin = next((k for k in kept if not manifest.complete or _same_figures(k, nights)), None)
        if twin is None:
            kept.append(nights)
        else:
            left_out.append(
                LeftOut(nights[0].bundle, "copy", f"It is the same run as {twin[0].bundle}.")
            )
    return [night for kept in runs.values() for nights in kept for night in nights]


def read_folder(path: Path) -> Folder:
    folder, bundles, seen = Folder(path), [], set()
    for entry in _entries(path):
        target = entry.resolve() if entry.exists() else entry
        if target in seen:  # `latest`
            continue
        seen.add(target)
        found = _read_entry(entry)
        if isinstance(found, LeftOut):
            folder.left_out.append(found)
        elif found:
            bundles.append(found)
    folder.nights = _without_copies(bundles, folder.left_out)
    folder.nights.sort(key=lambda night: (night.started, night.bundle))
    folder.left_out.sort()
    return folder
