"""The report as GitHub-flavoured Markdown, with its figures as SVG files beside it."""

import re
from pathlib import Path

from osmeter.bundle.writing import write_atomically
from osmeter.errors import printable
from osmeter.report.document import (
    FILE_STEM,
    Banner,
    Block,
    Bullets,
    Cell,
    Document,
    Gallery,
    Paragraph,
    Table,
)
from osmeter.report.style import render_picture

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Markup anywhere; what opens a list or underlines a heading; what turns an address into a link.
_MARKUP = re.compile(r"[<>&\\`*_\[\]{}|#$~@]|^[-+=]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)](?: |$))")


def escape(text: str) -> str:
    line = printable(" ".join(text.split()))
    escaped = _MARKUP.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), line)
    return _NUMBERED.sub(r"\1\\\2", escaped)


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = f"**{text}**" if text and cell.tone in ("warning", "bad") else text
    return f"{text} ({escape(cell.aside)})" if cell.aside else text


def _table(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cells + [""] * (len(table.columns) - len(cells))) + " |"

    lines = [
        line([escape(column.title) for column in table.columns]),
        line(["--:" if column.numeric else ":--" for column in table.columns]),
    ]
    # A cell cannot span a row, so the notes follow the table.
    notes = []
    for row in table.rows:
        lines += [line([f"**{escape(row.group)}**"])] if row.group else []
        lines.append(line(list(map(_cell, row.cells))))
        notes += [f"- {_cell(row.cells[0])}: {escape(row.note)}"] if row.note else []
    parts = [escape(table.caption), "\n".join(lines), "\n".join(notes)]
    if table.folded:
        parts = [f"<details><summary>Show {len(table.rows)} rows</summary>", *parts[1:]]
        parts = [escape(table.caption), *parts, "</details>"]
    return "\n\n".join(filter(None, parts))


def _prose(paragraph: Paragraph) -> str:
    lead = f"**{escape(paragraph.lead)}** " if paragraph.lead else ""
    return lead + escape(paragraph.text)


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _prose(block)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_prose(item)}" for item in block.items)
    if isinstance(block, Banner):
        return f"> **{escape(block.headline)}.** {escape(block.text)}"
    if isinstance(block, Gallery):
        captions = {picture.name: escape(picture.caption) for picture in block.pictures}
        return "\n\n".join(f"![{c}](figures/{name}.svg)\n\n{c}" for name, c in captions.items())
    return _table(block)


def render_markdown(document: Document) -> str:
    parts = [f"# {escape(document.title)}", escape(", ".join(document.authors))]
    parts.append(escape(document.subtitle))
    for depth, section in document.walk():
        parts += [f"{'#' * (depth + 1)} {escape(section.title)}", *map(_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def write_document(document: Document, out_dir: Path) -> Path:
    for picture in document.pictures():
        figure = render_picture(picture, "svg")
        write_atomically(out_dir / "figures" / f"{picture.name}.svg", figure)
    path = out_dir / f"{FILE_STEM}.md"
    write_atomically(path, render_markdown(document).encode())
    return path
