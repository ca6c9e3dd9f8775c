"""A document, apart from any format. Every string in it is plain text; renderers escape it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Tone = Literal["plain", "good", "warning", "bad", "muted"]
SpanKind = Literal["text", "em", "strong", "code", "link", "pointer", "maths", "display", "break"]
COLUMN_WIDTH_IN = 3.4
FILE_STEM = "osmeter-report"  # not "report", which may be the name of the user's own paper


@dataclass(frozen=True)
class Span:
    """A run of marked-up text. Emphasis and links hold others; maths holds its TeX."""

    text: str = ""
    kind: SpanKind = "text"
    spans: tuple["Span", ...] = ()
    target: str = ""  # a link's address, or the anchor of what a pointer names


Spans = tuple[Span, ...]


def plain_text(spans: Iterable[Span]) -> str:
    return "".join(span.text + plain_text(span.spans) for span in spans)


def spaced(text: str, escape: Callable[[str], str]) -> str:
    """Escapes part of a line, and keeps the spaces that join it to the rest."""
    return " " * text[:1].isspace() + escape(text) + " " * bool(text.strip() and text[-1].isspace())


@dataclass(frozen=True)
class Cell:
    text: str = ""
    aside: str = ""  # a second, smaller line
    tone: Tone = "plain"
    link: str = ""  # a section's anchor
    spans: Spans = ()  # the text with its markup, if it has any


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    note: str = ""  # runs under the whole row
    group: str = ""  # a heading above the row


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False
    minor: bool = False  # said elsewhere too, so a narrow screen may leave it out
    spans: Spans = ()


@dataclass(frozen=True)
class Table:
    name: str  # unique in the document, and safe as a file name
    caption: str
    columns: list[Column]
    rows: list[Row]
    folded: bool = False  # for reference: closed on a screen, in an appendix on paper
    number: str = ""  # "Table 3"; see numbering.py

    @property
    def anchor(self) -> str:
        return f"table-{self.name}"

    def without_empty_columns(self) -> "Table":
        kept = [n for n in range(len(self.columns)) if any(row.cells[n].text for row in self.rows)]
        rows = [replace(row, cells=[row.cells[n] for n in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[n] for n in kept], rows=rows)


@dataclass(frozen=True)
class Picture:
    name: str  # unique in the document, and safe as a file name
    caption: str
    # A legend is added for whatever it labels. The user's own figure is its bytes, by format.
    draw: Callable[["Axes"], None] | Mapping[str, bytes]
    height_in: float = 2.5
    width_in: float = COLUMN_WIDTH_IN
    spans: Spans = ()
    number: str = ""

    @property
    def anchor(self) -> str:
        return f"figure-{self.name}"


@dataclass(frozen=True)
class Gallery:
    """Pictures that sit side by side where there is room."""

    pictures: list[Picture]


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""  # the first words, in bold
    tone: Tone = "plain"
    link: str = ""  # the anchor of the section that says more
    spans: Spans = ()


def marked_up(*parts: str | Span, lead: str = "") -> Paragraph:
    spans = tuple(Span(part) if isinstance(part, str) else part for part in parts if part)
    return Paragraph(plain_text(spans), lead, spans=spans)


@dataclass(frozen=True)
class Bullets:
    items: list[Paragraph]


@dataclass(frozen=True)
class Nested:
    """A list whose items hold any blocks. A quotation is one item with no marker."""

    marker: Literal["bullet", "number", "reference", "quote"]
    items: list[list["Block"]]
    start: int = 1


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Banner:
    """The conclusion that a page opens on."""

    headline: str
    text: str
    tone: Tone


Block = Banner | Bullets | Code | Gallery | Nested | Paragraph | Table


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Nested):
            yield from flattened(inner for item in block.items for inner in item)


@dataclass(frozen=True)
class Section:
    title: str  # without one, it has no heading
    anchor: str
    blocks: list[Block] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)
    details: list[Block] = field(default_factory=list)  # folded under it in HTML, and not printed

    def walk(self, depth: int = 1) -> Iterator[tuple[int, "Section"]]:
        yield depth, self
        for section in self.sections:
            yield from section.walk(depth + 1)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sections: list[Section]
    authors: list[str] = field(default_factory=list)

    def walk(self) -> list[tuple[int, Section]]:
        """Every section in reading order, with its depth from 1."""
        return [entry for section in self.sections for entry in section.walk()]

    def blocks(self, details: bool = True) -> Iterator[Block]:
        for _, section in self.walk():
            yield from flattened(section.blocks + section.details * details)

    def tables(self, details: bool = True) -> list[Table]:
        return [block for block in self.blocks(details) if isinstance(block, Table)]

    def pictures(self, details: bool = True) -> list[Picture]:
        return [p for b in self.blocks(details) if isinstance(b, Gallery) for p in b.pictures]

    def printed(self) -> list[tuple[int, Section]]:
        """As `walk`, without the details, and with the folded tables in an appendix."""
        folded = [table for table in self.tables(details=False) if table.folded]
        sections = [
            (depth, Section(s.title, s.anchor, [b for b in s.blocks if b not in folded]))
            for depth, s in self.walk()
        ]
        appendix = Section("Appendix: tables for reference", "appendix", [*folded])
        return [*sections, (1, appendix)] if folded else sections
