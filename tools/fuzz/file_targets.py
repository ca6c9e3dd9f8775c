"""Targets for files that other people and other tools write."""

import io
import math
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from osmeter.crosscheck_tools.recognition import read_tool_output
from osmeter.decoding import decode
from tests.support import tool_texts
from tools.fuzz.target import Target

_PART_BREAK = b"\n--part--\n"
_PARTS = ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")


def tool(name: str) -> Target:
    reader = import_module(f"osmeter.crosscheck_tools.{name}")

    def read(data: bytes) -> None:
        text = decode(data)
        reading = read_tool_output(text)
        assert reading is None or all(0 < row.value < math.inf for row in reading.rows)
        reader.read(text)

    return Target(read, [text.encode() for text in tool_texts.texts_of(name) or [name]])


def _inspect(scratch: Path) -> Callable[[bytes], None]:
    from osmeter.experiments.memory_latency.inspection import inspect_curve
    from osmeter.tables.curve import curve_in
    from osmeter.tables.duplicates import settled
    from osmeter.tables.reading import read_figures

    def read(data: bytes) -> None:
        path = scratch / "table"
        path.write_bytes(data)
        found = read_figures(path, clock_hz=3e9)
        curve = curve_in(found, path)
        reading = inspect_curve(curve, {}) if curve else settled(found)
        assert all(math.isfinite(row.value) for row in reading.rows)

    return read


def text_table(kind: str, scratch: Path) -> Target:
    """Seeded with each form of the tests' table that is read as this kind."""
    from osmeter.tables.formats.detection import sheets_of_text
    from tests.support.table_forms import FORMS

    forms = [data for text in FORMS.values() if (data := text.encode())]
    kinds = [sheets_of_text(decode(data))[0].lower().replace("tsv", "csv") for data in forms]
    seeds = [data for data, found in zip(forms, kinds, strict=True) if found.startswith(kind)]
    if kind == "csv":
        seeds.append(b"size_bytes,latency_ns\n4096,1\n65536,4\n131072,4\n4194304,90\n8388608,95\n")
        seeds.append(
            b"host,metric,params,unit,value,low,high,mean,sd,rounds,cycles,headline,status,note\n"
            b"a,syscall,call=getppid;state=warm,ns,110.5,109,112,110,1.5,10,330,true,ok,\n"
        )
    return Target(_inspect(scratch), seeds)


def workbook(scratch: Path) -> Target:
    """An input is a whole file, or the XML inside one, which a zip's checksums would protect."""
    import openpyxl

    from tests.support.table_forms import TABLE

    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [*TABLE[:3], ["Procedure call", "", "", "", "", 1.25]]:
        book.worksheets[0].append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    inspect = _inspect(scratch)

    def read(data: bytes) -> None:
        if not data.startswith(b"PK"):
            packed = io.BytesIO()
            changed = dict(zip(_PARTS, data.split(_PART_BREAK), strict=False))
            with zipfile.ZipFile(packed, "w") as rebuilt:
                for name, content in (parts | changed).items():
                    rebuilt.writestr(name, content)
            data = packed.getvalue()
        inspect(data)

    return Target(read, [saved.getvalue(), _PART_BREAK.join(parts.get(p, b"") for p in _PARTS)])


def series(scratch: Path) -> Target:
    from osmeter.catalog.custom_series import budgets
    from osmeter.catalog.discovery import specs
    from osmeter.catalog.series_file import read_series_file, requests_for

    def read(data: bytes) -> None:
        (scratch / "series.yml").write_bytes(data)
        budgets(requests_for(list(specs()), read_series_file(scratch / "series.yml")), "smoke")

    seeds = [
        b"rounds: 20\nfile_read: {order: random, block: [4KiB, 64k]}\n",
        b"memory_latency:\n  rounds: 3\n  series:\n  - {size: {from: 4KiB, to: 1m}, stride: 64}\n",
    ]
    return Target(read, seeds)
