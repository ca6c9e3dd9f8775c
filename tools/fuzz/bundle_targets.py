"""Targets for the parts of a bundle. Each changes one file in a copy of the newest fixture."""

import gzip
import io
import shutil
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path

from osmeter.bundle.archive import pack, unpack
from osmeter.bundle.csv_files import format_rows, read_rows
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.sums import write_sums
from osmeter.bundle.writing import write_manifest
from osmeter.compare.comparison import compare
from osmeter.compare.sides import Side, load_side
from osmeter.derive.analysis import analyse
from osmeter.derive.seal import seal
from osmeter.derive.verify import verify_bundle
from osmeter.errors import OsmeterError
from osmeter.locations import project_root
from osmeter.report.terminal import print_summary
from tools.fuzz.target import Target

_NOTES = b"""\
title: 'Our report: part 1'
authors: [A, B]
hardware: {disk_seek: 8.5 ms}
predictions:
  System call: {hardware: 100 cycles, software: 0.1 us, reason: "a trap"}
  Loop: 1 ns
discussion:
  syscall: |
    Our *words* [@a], `code` and $x_1 = \\frac{a}{b}$ in [@tbl:summary].

    1. > [A link](https://example.org)
references: {a: A book.}
contributions: {A: {work: All, hours: 3}}
leave_out: [loop]
"""


def _fixture(scratch: Path, *only: str) -> Path:
    newest = max((project_root() / "tests" / "fixtures").glob("format*.tar.gz"))
    folder = unpack(newest, scratch / "fixture")
    if only:
        manifest = Bundle(folder).manifest
        manifest.parameters.experiments = list(only)
        series = manifest.parameters.series
        manifest.parameters.series = {h: {name: series[h][name] for name in only} for h in series}
        write_manifest(folder, manifest)
        for path in folder.glob("raw/*/*"):
            if path.name.partition(".")[0] not in only:
                path.unlink()
        seal(folder)
    return folder


def _use(folder: Path, original: Side) -> None:
    with suppress(OsmeterError):
        compare(original, load_side(folder))
    with suppress(OsmeterError), redirect_stdout(io.StringIO()):
        print_summary(Bundle(folder), every_row=True)
    verify_bundle(Bundle(folder))


def _one_of(paths: list[Path], use: Callable[[Path], None]) -> Target:
    """An input's first byte chooses the file that the rest replaces."""
    originals = {path: path.read_bytes() for path in paths}

    def read(data: bytes) -> None:
        path = paths[data[0] % len(paths)] if data else paths[0]
        path.write_bytes(data[1:])
        try:
            use(path)
        finally:
            path.write_bytes(originals[path])

    return Target(read, [bytes([number]) + data for number, data in enumerate(originals.values())])


def resealed(patterns: tuple[str, ...], scratch: Path) -> Target:
    """The sums are made to match, so that the input gets past them."""
    folder = _fixture(scratch, "timer", "syscall")
    original = load_side(folder)

    def use(path: Path) -> None:
        if path.name != "SHA256SUMS":
            write_sums(folder)
        _use(folder, original)

    return _one_of([path for each in patterns for path in sorted(folder.glob(each))], use)


def raw(scratch: Path) -> Target:
    """Whatever a host wrote, the run can be sealed, into tables that can be read."""
    folder = _fixture(scratch)
    bundle = Bundle(folder)

    def use(path: Path) -> None:
        try:
            tables = analyse(bundle, [path.name.partition(".")[0]]).tables
            for content, row_type in (
                (format_rows(SummaryRow, tables.summary), SummaryRow),
                (format_rows(RoundRow, tables.rounds), RoundRow),
                (format_rows(CheckRow, tables.checks), CheckRow),
            ):
                (scratch / "rows.csv").write_bytes(content)
                read_rows(scratch / "rows.csv", row_type)
        except OsmeterError as error:
            raise AssertionError("one bad file cost the whole bundle") from error

    return _one_of(sorted(folder.glob("raw/*/*.jsonl")), use)


def archive(scratch: Path) -> Target:
    """An input is a packed bundle, or the tar inside one, which gzip's checksum would protect."""
    small, cell = scratch / "small", scratch / "cell"
    for name in ("manifest.json", f"raw/{'é' * 60}/timer.jsonl"):
        (small / name).parent.mkdir(parents=True, exist_ok=True)
        (small / name).write_text("{}")
    write_sums(small)
    packed = pack(small, "")

    def read(data: bytes) -> None:
        shutil.rmtree(cell, ignore_errors=True)
        cell.mkdir()
        zipped = data if data.startswith(packed[:2]) else gzip.compress(_with_checksums(data), 1)
        (cell / "archive").write_bytes(zipped)
        with suppress(OsmeterError):
            unpack(cell / "archive", cell / "into")
        assert {path.name for path in cell.iterdir()} <= {"archive", "into"}
        assert not any(path.is_symlink() for path in cell.rglob("*"))

    return Target(read, [packed, gzip.decompress(packed)[:5120]])


def _with_checksums(tar: bytes) -> bytes:
    blocks = [tar[at : at + 512] for at in range(0, len(tar), 512)]
    for index, block in enumerate(blocks):
        if block[257:262] == b"ustar":
            checksum = sum(block[:148] + b" " * 8 + block[156:])
            blocks[index] = block[:148] + b"%06o\0 " % checksum + block[156:]
    return b"".join(blocks)


def notes(scratch: Path) -> Target:
    from osmeter.report.notes.reading import read_notes
    from osmeter.report.notes.template import template_text

    bundle = Bundle(_fixture(scratch, "loop", "syscall"))
    own = f"hosts:\n  {next(iter(bundle.manifest.clients))}:\n    hardware: {{disk_seek: 4 ms}}\n"

    def read(data: bytes) -> None:
        (scratch / "notes.yml").write_bytes(data)
        read_notes(scratch / "notes.yml", bundle)

    return Target(read, [_NOTES, own.encode(), template_text(bundle).encode()])
