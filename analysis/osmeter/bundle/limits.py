"""Reads a bundle's files within limits that lie far above real use."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from osmeter.errors import BadInput, Finding

MAX_FILE_BYTES = 256 * 2**20
MAX_JSON_BYTES = 64 * 2**20
MAX_FILES = 200_000
MAX_ROWS = 2_000_000
MAX_NESTING = 32
MAX_ROUNDS = 1000

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*"?', re.DOTALL)
_BRACKET = re.compile(rb"[][{}]")

T = TypeVar("T")


def damaged(path: Path, cause: str) -> Finding:
    return Finding(f"The bundle is damaged: {path}: {cause}. Get a fresh copy of it.")


def read_limited(path: Path, limit_bytes: int = MAX_FILE_BYTES) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise damaged(path, "it is missing, or is not an ordinary file")
    if path.stat().st_size > limit_bytes:
        raise BadInput(f"{path} is larger than the limit of {limit_bytes // 2**20} MiB.")
    return path.read_bytes()


def _check_nesting(path: Path, content: bytes) -> None:
    depth = 0
    for bracket in _BRACKET.finditer(_STRING.sub(b"", content)):
        depth += 1 if bracket[0] in b"[{" else -1
        if depth > MAX_NESTING:
            raise BadInput(f"{path} is nested deeper than the limit of {MAX_NESTING} levels.")


def read_json(path: Path, schema: type[T]) -> T:
    content = read_limited(path, MAX_JSON_BYTES)
    _check_nesting(path, content)
    try:
        return msgspec.json.decode(content, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(path, str(error)) from error
