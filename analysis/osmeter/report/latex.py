"""The report as LaTeX: a file for each table and figure, and a document that inputs them all."""

from pathlib import Path

from osmeter.bundle.writing import write_atomically
from osmeter.report.column_widths import GAP_EM, TABLE_WIDTH_EM, column_shares
from osmeter.report.document import (
    FILE_STEM,
    Banner,
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Gallery,
    Paragraph,
    Table,
)
from osmeter.report.latex_text import escape
from osmeter.report.style import render_picture

_PREAMBLE = Path(__file__).with_name("templates") / "preamble.tex"
_HEADINGS = {1: "section", 2: "subsection", 3: "subsubsection*"}
_PAGE_LINES = 62
_END_ROW = r" \tabularnewline"


def _cell(cell: Cell, column: Column) -> str:
    text = escape(cell.text)
    if cell.tone in ("warning", "bad"):
        text = rf"\textbf{{{text}}}"
    aside = rf"\par{{\scriptsize {escape(cell.aside)}}}" if cell.aside else ""
    return (r"\raggedleft " if column.numeric else r"\raggedright ") + text + aside


def _heading(column: Column) -> str:
    side = "left" if column.numeric else "right"
    return rf"\parbox[b]{{\hsize}}{{\ragged{side}\bfseries {escape(column.title)}\strut}}"


def _body(table: Table) -> list[str]:
    across = rf"\multicolumn{{{len(table.columns)}}}{{@{{}}p{{\linewidth}}@{{}}}}"
    lines = []
    for row in table.rows:
        if row.group:
            lines += [r"\addlinespace", rf"{across}{{\bfseries {escape(row.group)}}}{_END_ROW}"]
        lines.append(" & ".join(map(_cell, row.cells, table.columns)) + _END_ROW)
        if row.note:
            note = rf"\raggedright\scriptsize\itshape {escape(row.note)}"
            lines += [rf"{across}{{{note}}}{_END_ROW}", r"\addlinespace"]
    return lines


def _is_long(table: Table) -> bool:
    lines = sum(
        1 + bool(row.group) + any(cell.aside for cell in row.cells) + -(-len(row.note) // 120)
        for row in table.rows
    )
    return table.folded or lines > _PAGE_LINES


def table_source(table: Table) -> str:
    """A bare tabular that shrinks to the line's width; a longtable if one page cannot hold it."""
    gaps_em = GAP_EM * (len(table.columns) - 1) + 0.1
    widths = (
        rf"p{{{s:.4f}\dimexpr\linewidth-{gaps_em:.1f}em\relax}}" for s in column_shares(table)
    )
    layout = "@{}" + rf"@{{\hspace{{{GAP_EM}em}}}}".join(widths) + "@{}"
    head = [r"\toprule", " & ".join(map(_heading, table.columns)) + _END_ROW, r"\midrule"]
    if _is_long(table):
        opening = [
            r"% Needs \usepackage{booktabs,longtable}. Input it outside any float.",
            r"{\providecommand{\osmeterabove}{}\footnotesize",
            rf"\begin{{longtable}}{{{layout}}}",
            r"\osmeterabove",  # the caption, which is in the table so as to share its page
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
        ]
        closing = r"\end{longtable}}"
    else:
        opening = [
            r"% Needs \usepackage{booktabs,graphicx}. Input it inside a table or table* float.",
            r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\footnotesize\begin{{minipage}}{{{TABLE_WIDTH_EM}em}}",
            rf"\begin{{tabular}}{{{layout}}}",
            *head,
        ]
        closing = "\\end{tabular}\n\\end{minipage}}"
    return "\n".join(
        [f"% {escape(table.caption)}", *opening, *_body(table), r"\bottomrule", closing, ""]
    )


def _prose(paragraph: Paragraph) -> str:
    lead = rf"\textbf{{{escape(paragraph.lead)}}} " if paragraph.lead else ""
    return lead + escape(paragraph.text)


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _prose(block)
    if isinstance(block, Bullets):
        items = (rf"\item {_prose(item)}" for item in block.items)
        return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])
    if isinstance(block, Banner):
        return rf"\textbf{{\large {escape(block.headline)}.}} {escape(block.text)}"
    if isinstance(block, Gallery):
        figures = (rf"\osmeterfigure{{{p.name}}}{{{escape(p.caption)}}}" for p in block.pictures)
        return "\n".join([r"\begin{center}\setlength{\lineskip}{1em}", *figures, r"\end{center}"])
    macro = "osmeterlongtable" if _is_long(block) else "osmetertable"
    return rf"\{macro}{{{block.name}}}{{{escape(block.caption)}}}"


def _document_source(document: Document) -> str:
    parts = [
        _PREAMBLE.read_text(encoding="utf-8"),
        r"\begin{document}",
        r"\osmetertitle"
        + "".join(
            f"{{{escape(text)}}}"
            for text in (document.title, ", ".join(document.authors), document.subtitle)
        ),
    ]
    appendix: list[str] = []
    for depth, section in document.walk():
        parts.append(rf"\{_HEADINGS[depth]}{{{escape(section.title)}}}")
        for block in section.blocks:
            (appendix if isinstance(block, Table) and block.folded else parts).append(_block(block))
    if appendix:
        parts += [r"\clearpage\section{Appendix: tables for reference}", *appendix]
    return "\n\n".join([*parts, "\\end{document}\n"])


def write_document(document: Document, out_dir: Path) -> Path:
    for table in document.tables():
        write_atomically(out_dir / "tables" / f"{table.name}.tex", table_source(table).encode())
    for picture in document.pictures():
        figure = render_picture(picture, "pdf")
        write_atomically(out_dir / "figures" / f"{picture.name}.pdf", figure)
    path = out_dir / f"{FILE_STEM}.tex"
    write_atomically(path, _document_source(document).encode())
    return path
