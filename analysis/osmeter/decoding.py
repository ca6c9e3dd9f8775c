"""The text of a file that a user saved."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from osmeter.errors import BadInput

MAX_FILE_BYTES = 64 * 1024**2
# Among more code pages, a short table's µ is taken for some other letter.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")


def read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Give a file; for a bundle, use `osmeter show`.")
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is over {MAX_FILE_BYTES >> 20} MiB. Give just the results.")
    return data


def decode(data: bytes, name: Path | str = "it") -> str:
    """The text, with Unix line ends and without terminal colours."""
    # With no sample to judge, it takes the first that fits. Its judgement garbles short UTF-8.
    text = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if text is None:
        raise BadInput(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return _COLOUR.sub("", re.sub(r"\r+\n?", "\n", str(text).replace("\ufeff", "")))
