"""The report as a PDF. Typst is given the document as data, so no text is ever read as markup."""

import json
import tempfile
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any

import typst

from osmeter.bundle.writing import write_atomically
from osmeter.report.column_widths import GAP_EM, column_shares, picture_shares, table_width_em
from osmeter.report.document import FILE_STEM, Document, Gallery, Picture, Span, Table
from osmeter.report.maths import drawing
from osmeter.report.style import render_picture

_TEMPLATE = Path(__file__).with_name("templates") / "report.typ"


def _write_data(document: Document, folder: Path) -> None:
    numbers = count()

    def saved(svg: bytes) -> str:
        (path := folder / f"{next(numbers)}.svg").write_bytes(svg)
        return path.name

    def as_data(part: Any) -> dict[str, Any]:
        data = {f.name: getattr(part, f.name) for f in fields(part)} | {"type": type(part).__name__}
        match part:
            case Table():
                data |= {"shares": column_shares(part), "width_em": table_width_em(part)}
            case Gallery():
                data["shares"] = picture_shares(part)
            case Picture():
                data["draw"] = saved(render_picture(part, "svg"))
            case Span(kind="maths" | "display"):
                drawn = drawing(part.text, part.kind == "display")
                data |= drawn._asdict() | {"svg": saved(drawn.svg)}
        return data

    content = as_data(document) | {"sections": document.printed(), "gap_em": GAP_EM}
    (folder / "document.json").write_text(json.dumps(content, default=as_data), encoding="utf-8")


def write_document(document: Document, out_dir: Path) -> Path:
    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        folder = Path(scratch)
        (folder / "report.typ").write_bytes(_TEMPLATE.read_bytes())
        _write_data(document, folder)
        pdf = typst.compile(str(folder / "report.typ"))
    path = out_dir / f"{FILE_STEM}.pdf"
    write_atomically(path, pdf)
    return path
