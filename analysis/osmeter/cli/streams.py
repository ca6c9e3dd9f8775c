"""Standard output and error. A command still ends properly after `| head` has stopped reading."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO, cast


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._discarding():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._discarding():
            self._stream.flush()

    @contextlib.contextmanager
    def _discarding(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            # The descriptor itself is replaced, for Python's last flush and for later children.
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextlib.contextmanager
def standard_streams() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # UTF-8 whatever the locale, as in our files
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    streams = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))  # None after `>&-`
    out, err = (cast(TextIO, _Stream(stream)) for stream in streams)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            yield
        finally:
            out.flush()
            err.flush()
