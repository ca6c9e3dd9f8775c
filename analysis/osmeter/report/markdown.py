"""The report as GitHub-flavoured Markdown, with its figures as SVG files beside it."""

import re
import textwrap
from dataclasses import replace
from itertools import count
from pathlib import Path

from osmeter.bundle.writing import write_atomically
from osmeter.errors import printable
from osmeter.report.document import (
    FILE_STEM,
    Banner,
    Block,
    Bullets,
    Cell,
    Code,
    Document,
    Gallery,
    Nested,
    Paragraph,
    Picture,
    Span,
    Spans,
    Table,
    spaced,
)
from osmeter.report.style import render_picture

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Markup anywhere; what opens a list or underlines a heading; what turns an address into a link.
_MARKUP = re.compile(r"[<>&\\`*_\[\]{}|#$~@]|^[-+=]|!$|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)](?: |$))")


def escape(text: str) -> str:
    line = printable(" ".join(text.split()))
    escaped = _MARKUP.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), line)
    return _NUMBERED.sub(r"\1\\\2", escaped)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(span: Span) -> str:
    """Maths is in GitHub's code-like forms, which other readers show as code and not as markup."""
    match span.kind:
        case "em" | "strong":
            mark = "*" if span.kind == "em" else "**"
            return mark + _words("", span.spans) + mark
        case "link":
            return f"[{_words('', span.spans)}](<{span.target}>)"
        case "code":
            fence, pad = _fence(span.text, 1), " " * ("`" in span.text)
            return f"{fence}{pad}{span.text}{pad}{fence}"
        case "maths":
            return f"$`{span.text}`$"
        case "display":
            return f"\n```math\n{span.text}\n```\n"
        case "break":
            return "\\\n"
    return spaced(span.text, escape)


def _words(text: str, spans: Spans) -> str:
    return "".join(map(_span, spans)).strip() if spans else escape(text)


def _in_one_line(text: str, spans: Spans) -> str:
    inline = tuple(replace(s, kind="maths") if s.kind == "display" else s for s in spans)
    return re.sub(r"(?<!\\)\|", r"\\|", _words(text, inline).replace("\n", " "))


def _caption(of: Picture | Table) -> str:
    words = _in_one_line(of.caption, of.spans if isinstance(of, Picture) else ())
    return f"**{of.number}.** {words}" if of.number else words


def _cell(cell: Cell) -> str:
    text = _in_one_line(cell.text, cell.spans)
    text = f"**{text}**" if text and cell.tone in ("warning", "bad") else text
    return f"{text} ({escape(cell.aside)})" if cell.aside else text


def _table(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(cells + [""] * (len(table.columns) - len(cells))) + " |"

    lines = [
        line([_in_one_line(column.title, column.spans) for column in table.columns]),
        line(["--:" if column.numeric else ":--" for column in table.columns]),
    ]
    # A cell cannot span a row, so the notes follow the table.
    notes = []
    for row in table.rows:
        lines += [line([f"**{escape(row.group)}**"])] if row.group else []
        lines.append(line(list(map(_cell, row.cells))))
        notes += [f"- {_cell(row.cells[0])}: {escape(row.note)}"] if row.note else []
    parts = [_caption(table), "\n".join(lines), "\n".join(notes)]
    if table.folded:
        parts = [f"<details><summary>Show {len(table.rows)} rows</summary>", *parts[1:]]
        parts = [_caption(table), *parts, "</details>"]
    return "\n\n".join(filter(None, parts))


def _prose(paragraph: Paragraph) -> str:
    lead = f"**{escape(paragraph.lead)}** " if paragraph.lead else ""
    return (lead + _words(paragraph.text, paragraph.spans)).strip()


def _nested(block: Nested) -> str:
    items = ["\n\n".join(map(_block, item)) for item in block.items]
    if block.marker == "quote":
        return textwrap.indent(items[0], "> ", lambda _: True)
    marks = ("- " if block.marker == "bullet" else f"{n}. " for n in count(block.start))
    marked = zip(marks, items, strict=False)
    return "\n".join(m + textwrap.indent(item, " " * len(m)).lstrip() for m, item in marked)


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _prose(block)
    if isinstance(block, Bullets):
        return _nested(Nested("bullet", [[item] for item in block.items]))
    if isinstance(block, Nested):
        return _nested(block)
    if isinstance(block, Code):
        return f"{_fence(block.text, 3)}\n{block.text}\n{_fence(block.text, 3)}"
    if isinstance(block, Banner):
        return f"> **{escape(block.headline)}.** {escape(block.text)}"
    if isinstance(block, Gallery):
        return "\n\n".join(
            f"![{escape(p.caption)}](figures/{p.name}.svg)\n\n{_caption(p)}" for p in block.pictures
        )
    return _table(block)


def render_markdown(document: Document) -> str:
    parts = [f"# {escape(document.title)}", escape(", ".join(document.authors))]
    parts.append(escape(document.subtitle))
    for depth, section in document.walk():
        heading = section.title and f"{'#' * (depth + 1)} {escape(section.title)}"
        parts += [heading, *map(_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def write_document(document: Document, out_dir: Path) -> Path:
    for picture in document.pictures(details=False):
        figure = render_picture(picture, "svg")
        write_atomically(out_dir / "figures" / f"{picture.name}.svg", figure)
    path = out_dir / f"{FILE_STEM}.md"
    write_atomically(path, render_markdown(document).encode())
    return path
