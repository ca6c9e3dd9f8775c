"""Looks things up in a report's document, apart from any format."""

from osmeter.report.document import Banner, Bullets, Code, Gallery, Nested, Paragraph
from osmeter.report.html import document_of
from osmeter.report.loading import load_report


def report_of(bundle, notes=None):
    """The audit."""
    return document_of(bundle, load_report(bundle, notes), paper=False)


def paper_of(bundle, notes=None):
    return document_of(bundle, load_report(bundle, notes))


def _strings(block):
    if isinstance(block, Banner):
        return [block.headline, block.text]
    if isinstance(block, Paragraph):
        return [f"{block.lead} {block.text}".strip()]
    if isinstance(block, Bullets):
        return [text for item in block.items for text in _strings(item)]
    if isinstance(block, Nested):
        return [text for item in block.items for inner in item for text in _strings(inner)]
    if isinstance(block, Code):
        return [block.text]
    if isinstance(block, Gallery):
        return [picture.caption for picture in block.pictures]
    rows = (
        " | ".join([*(f"{c.text} {c.aside}".strip() for c in r.cells), r.note]) for r in block.rows
    )
    return [block.caption, *rows]


def text_of(document, anchor=None):
    """Of one section and those under it, or of all. Folded details are left out."""
    tops = [s for _, s in document.walk() if s.anchor == anchor] if anchor else document.sections
    assert tops, f"there is no section {anchor}"
    blocks = (block for top in tops for _, section in top.walk() for block in section.blocks)
    return "\n".join(text for block in blocks for text in _strings(block))


def line_of(document, table_name, label):
    """The cells of a table's first row with that label, by their columns' titles."""
    (table,) = (table for table in document.tables() if table.name == table_name)
    row = next(row for row in table.rows if row.cells[0].text == label)
    return {column.title: cell for column, cell in zip(table.columns, row.cells, strict=True)}
