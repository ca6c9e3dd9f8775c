"""A file's text, in whatever encoding it was saved."""

import codecs
import re
from pathlib import Path

from osmeter.errors import BadInput

MAX_FILE_BYTES = 64 * 1024**2

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ("cp1252", "cp437", "gbk", "cp932", "cp949", "cp950", "cp1253")
_UNIT_SIGNS = re.compile(r"[µμ]s|[\ds] ?± ?\d")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")
_SAMPLE_BYTES = 256 * 1024


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give a file; for a bundle, use `osmeter show`.")
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is over {MAX_FILE_BYTES >> 20} MiB. Give just the results.")
    return data


def decode(data: bytes) -> str:
    """The text, with Unix line ends and without terminal colours."""
    text = data.decode(_encoding(data), errors="replace").replace("\ufeff", "")
    return _COLOUR.sub("", re.sub(r"\r+\n?", "\n", text))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    if sample.count(0) > len(sample) / 4:
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Beyond ASCII only µ and ± bear on a figure, and detectors get them wrong in short files.
        return max(_LEGACY, key=lambda e: len(_UNIT_SIGNS.findall(sample.decode(e, "replace"))))
    return "utf-8"
