"""The report as a PDF. Typst is given the document as data, so no text is ever read as markup."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import typst

from osmeter.bundle.writing import write_atomically
from osmeter.report.column_widths import GAP_EM, column_shares
from osmeter.report.document import FILE_STEM, Block, Document, Gallery, Section, Table
from osmeter.report.style import render_picture

_TEMPLATE = Path(__file__).with_name("templates") / "report.typ"


def _block(block: Block) -> dict[str, Any]:
    kind = {"kind": type(block).__name__}
    if isinstance(block, Gallery):
        return kind | {"pictures": [{"name": p.name, "caption": p.caption} for p in block.pictures]}
    shares = {"shares": column_shares(block)} if isinstance(block, Table) else {}
    return kind | asdict(block) | shares


def _is_folded(block: Block) -> bool:
    return isinstance(block, Table) and block.folded


def _sections(document: Document) -> list[dict[str, Any]]:
    sections = document.walk()
    if folded := [block for _, s in sections for block in s.blocks if _is_folded(block)]:
        sections.append((1, Section("Appendix: tables for reference", "appendix", folded)))
    return [
        {
            "depth": depth,
            "title": section.title,
            "anchor": section.anchor,
            "blocks": [
                _block(block)
                for block in section.blocks
                if not _is_folded(block) or section.anchor == "appendix"
            ],
        }
        for depth, section in sections
    ]


def write_document(document: Document, out_dir: Path) -> Path:
    content = {
        "title": document.title,
        "subtitle": document.subtitle,
        "authors": document.authors,
        "sections": _sections(document),
        "gap_em": GAP_EM,
    }
    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        folder = Path(scratch)
        (folder / "report.typ").write_bytes(_TEMPLATE.read_bytes())
        (folder / "document.json").write_text(json.dumps(content), encoding="utf-8")
        for picture in document.pictures():
            (folder / f"{picture.name}.svg").write_bytes(render_picture(picture, "svg"))
        pdf = typst.compile(str(folder / "report.typ"))
    path = out_dir / f"{FILE_STEM}.pdf"
    write_atomically(path, pdf)
    return path
