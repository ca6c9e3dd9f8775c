"""Writes a bundle's files. Each appears whole or not at all."""

import os
from pathlib import Path
from urllib.parse import quote

import msgspec

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest


def host_folder_name(host: str) -> str:
    """A host's name as one safe file name. Ordinary names are unchanged."""
    name = quote(host, safe="")
    return "%2E" + name[1:] if name.startswith(".") else name


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Those of a writer that was killed."""
    for path in folder.rglob(".*.partial"):
        path.unlink(missing_ok=True)


def _write_json(path: Path, document: msgspec.Struct) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(document)) + b"\n")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    _write_json(folder / "manifest.json", manifest)


def write_machine(folder: Path, machine: Machine) -> None:
    _write_json(folder / "machines" / f"{host_folder_name(machine.host)}.json", machine)
