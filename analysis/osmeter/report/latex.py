"""The report as LaTeX: a file for each table and figure, and a document that inputs them all."""

import re
from pathlib import Path

from osmeter.bundle.writing import write_atomically
from osmeter.report.column_widths import (
    GAP_EM,
    LINE_EM,
    column_shares,
    picture_shares,
    table_width_em,
)
from osmeter.report.document import (
    FILE_STEM,
    Banner,
    Block,
    Bullets,
    Cell,
    Code,
    Column,
    Document,
    Gallery,
    Nested,
    Paragraph,
    Picture,
    Span,
    Spans,
    Table,
    plain_text,
    spaced,
)
from osmeter.report.latex_text import escape
from osmeter.report.maths import as_latex
from osmeter.report.style import render_picture

_PREAMBLE = Path(__file__).with_name("templates") / "preamble.tex"
_HEADINGS = {1: "section", 2: "subsection", 3: "subsubsection*"}
_COMMANDS = {"em": "emph", "strong": "textbf", "code": "texttt"}
_LABELS = {"bullet": "", "number": "[{}.]", "reference": "[{{[{}]}}]"}
_PAGE_LINES = 62
_UNBROKEN_LINES = 24  # a taller table that did not fit would leave much of a page blank
_QUOTE = re.compile(r"(?<!\\)'")  # and not an accent
_END_ROW = r" \tabularnewline"


def _span(span: Span) -> str:
    inner = _words(span.text, span.spans) if span.kind in _COMMANDS or span.spans else ""
    match span.kind:
        case "em" | "strong" | "code":
            return rf"\{_COMMANDS[span.kind]}{{{inner}}}"
        case "link":
            address = rf"\texttt{{{escape(span.target)}}}"
            return address if plain_text(span.spans) == span.target else f"{inner} ({address})"
        case "maths":
            return f"${as_latex(span.text)}$"
        case "display":
            return rf"\[{as_latex(span.text)}\]"
        case "break":
            return r"\leavevmode\newline "
    return spaced(span.text, escape)


def _words(text: str, spans: Spans) -> str:
    return "".join(map(_span, spans)) if spans else escape(text)


def _cell(cell: Cell, column: Column) -> str:
    text = _words(cell.text, cell.spans)
    if cell.tone in ("warning", "bad"):
        text = rf"\textbf{{{text}}}"
    aside = (
        rf"\par{{\scriptsize\itshape\hspace*{{0.8em}}{escape(cell.aside)}}}" if cell.aside else ""
    )
    return (r"\raggedleft " if column.numeric else r"\raggedright ") + text + aside


def _heading(column: Column) -> str:
    side = "left" if column.numeric else "right"
    title = _words(column.title, column.spans)
    return rf"\parbox[b]{{\hsize}}{{\ragged{side}\bfseries {title}\strut}}"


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


def _is_long(table: Table, most_lines: int = _PAGE_LINES) -> bool:
    lines = sum(
        1 + bool(row.group) + any(cell.aside for cell in row.cells) + -(-len(row.note) // 120)
        for row in table.rows
    )
    return table.folded or lines > most_lines


def _long_name(table: Table) -> str:
    """The document breaks some tables that the user's own float can hold, so they get two files."""
    return table.name if _is_long(table) else f"{table.name}-long"


def table_source(table: Table, long: bool) -> str:
    """A longtable, or a bare tabular that shrinks to the line's width."""
    gaps_em = GAP_EM * (len(table.columns) - 1) + 0.1
    widths = (
        rf"p{{{s:.4f}\dimexpr\linewidth-{gaps_em:.1f}em\relax}}" for s in column_shares(table)
    )
    layout = "@{}" + rf"@{{\hspace{{{GAP_EM}em}}}}".join(widths) + "@{}"
    head = [r"\toprule", " & ".join(map(_heading, table.columns)) + _END_ROW, r"\midrule"]
    if long:
        opening = [
            r"% Needs \usepackage{booktabs,longtable}. Input it outside any float.",
            r"{\providecommand{\osmeterabove}{}"
            + (r"\footnotesize" if table_width_em(table) == LINE_EM else r"\scriptsize"),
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
            rf"\footnotesize\begin{{minipage}}{{{table_width_em(table)}em}}",
            rf"\begin{{tabular}}{{{layout}}}",
            *head,
        ]
        closing = "\\end{tabular}\n\\end{minipage}}"
    return "\n".join(
        [f"% {escape(table.caption)}", *opening, *_body(table), r"\bottomrule", closing, ""]
    )


def _prose(paragraph: Paragraph) -> str:
    lead = rf"\textbf{{{escape(paragraph.lead)}}} " if paragraph.lead else ""
    # A lead with nothing after it is a heading.
    return lead + (_words(paragraph.text, paragraph.spans) or r"\nopagebreak")


def _nested(block: Nested) -> str:
    items = ["\n\n".join(map(_block, item)) for item in block.items]
    if block.marker == "quote":
        return "\n".join([r"\begin{quote}", items[0], r"\end{quote}"])
    label = _LABELS[block.marker]
    lines = (rf"\item{label.format(n)} {item}" for n, item in enumerate(items, block.start))
    return "\n".join([r"\begin{osmeterlist}", *lines, r"\end{osmeterlist}"]) if items else ""


def _code(block: Code) -> str:
    lines = (r"\ ".join(map(escape, line.split(" "))) for line in block.text.split("\n"))
    body = (r"\strut " + _QUOTE.sub(r"\\textquotesingle{}", line) + r"\par" for line in lines)
    return "\n".join([r"\begin{osmetercode}", *body, r"\end{osmetercode}"])


def _caption(of: Picture | Table) -> str:
    words = _words(of.caption, of.spans if isinstance(of, Picture) else ())
    return rf"\textbf{{{of.number}.}} {words}" if of.number else words


def _gallery(block: Gallery) -> str:
    shares = picture_shares(block)
    figures = (
        rf"\osmeterfigure{{{share}}}{{{picture.name}}}{{{_caption(picture)}}}"
        for picture, share in zip(block.pictures, shares, strict=True)
    )
    return "\n".join([r"\begin{center}\setlength{\lineskip}{1em}", *figures, r"\end{center}"])


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return _prose(block)
        case Bullets():
            return _nested(Nested("bullet", [[item] for item in block.items]))
        case Nested():
            return _nested(block)
        case Code():
            return _code(block)
        case Banner():
            return rf"\textbf{{\large {escape(block.headline)}.}} {escape(block.text)}"
        case Gallery():
            return _gallery(block)
    if _is_long(block, _UNBROKEN_LINES):
        return rf"\osmeterlongtable{{{_long_name(block)}}}{{{_caption(block)}}}"
    return rf"\osmetertable{{{block.name}}}{{{_caption(block)}}}"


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
    for depth, section in document.printed():
        opening = (block for block in section.blocks[:1] if isinstance(block, Table))
        parts += [r"\osmeterroom" for table in opening if _is_long(table, _UNBROKEN_LINES)]
        parts += [rf"\{_HEADINGS[depth]}{{{escape(section.title)}}}"] if section.title else []
        parts += map(_block, section.blocks)
    return "\n\n".join([*parts, "\\end{document}\n"])


def write_document(document: Document, out_dir: Path) -> Path:
    """A paper's details get their files too, for the user's own text to input."""
    for table in document.tables():
        forms = {table.name: False, _long_name(table): True}
        for name, long in forms.items():
            if not long or _is_long(table, _UNBROKEN_LINES):
                source = table_source(table, long).encode()
                write_atomically(out_dir / "tables" / f"{name}.tex", source)
    for picture in document.pictures():
        figure = render_picture(picture, "pdf")
        write_atomically(out_dir / "figures" / f"{picture.name}.pdf", figure)
    path = out_dir / f"{FILE_STEM}.tex"
    write_atomically(path, _document_source(document).encode())
    return path
