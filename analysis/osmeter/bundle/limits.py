"""Reads a bundle's files within limits that lie far above real use."""

from array import array
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import msgspec

from osmeter.errors import BadInput, Finding

MAX_FILE_BYTES = 256 * 2**20
MAX_JSON_BYTES = 64 * 2**20
MAX_FOLDER_BYTES = 8 * 2**30
MAX_FILES = 200_000
MAX_ROWS = 2_000_000
MAX_NESTING = 32
MAX_ROUNDS = 10_000
MAX_PAIRS = 1000  # of an A/B run, whose interval costs the square of them
MAX_HOSTS = 1000
MAX_SERIES = 2048  # the binary's own limit
MAX_RECORDS = 200_000

FRESH_COPY = "Get a fresh copy of it."
REPAIR = "Get a fresh copy of it, or rebuild its tables with `osmeter verify --repair`."

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes: in, in, out, out
_PLAIN = bytes(set(range(256)) - set(b'[{]}"'))

T = TypeVar("T")


def damaged(path: Path, cause: str, advice: str = FRESH_COPY) -> Finding:
    return Finding(f"The bundle is damaged: {path}: {cause}. {advice}")


def read_limited(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise damaged(path, "it is missing, or is not an ordinary file")
    if path.stat().st_size > limit_bytes:
        raise BadInput(f"{path} is larger than the limit of {limit_bytes // 2**20} MiB.")
    return path.read_bytes()


def _check_nesting(path: Path, content: bytes) -> None:
    marks = content.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_STEPS, _PLAIN)
    outside_strings = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    if MAX_NESTING + 1 in accumulate(array("b", outside_strings)):
        raise BadInput(f"{path} is nested deeper than the limit of {MAX_NESTING} levels.")


def read_json(path: Path, schema: type[T]) -> T:
    content = read_limited(path, MAX_JSON_BYTES)
    _check_nesting(path, content)
    try:
        return msgspec.json.decode(content, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, str(error)) from error
