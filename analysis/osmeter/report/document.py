"""A document, apart from any format. Every string in it is plain text; renderers escape it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Tone = Literal["plain", "good", "warning", "bad", "muted"]
COLUMN_WIDTH_IN = 3.4
FILE_STEM = "osmeter-report"  # not "report", which may be the name of the user's own paper


@dataclass(frozen=True)
class Cell:
    text: str = ""
    aside: str = ""  # a second, smaller line
    tone: Tone = "plain"
    link: str = ""  # a section's anchor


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


@dataclass(frozen=True)
class Table:
    name: str  # unique in the document, and safe as a file name
    caption: str
    columns: list[Column]
    rows: list[Row]
    folded: bool = False  # for reference: closed on a screen, in an appendix on paper

    def without_empty_columns(self) -> "Table":
        kept = [n for n in range(len(self.columns)) if any(row.cells[n].text for row in self.rows)]
        rows = [replace(row, cells=[row.cells[n] for n in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[n] for n in kept], rows=rows)


@dataclass(frozen=True)
class Picture:
    name: str  # unique in the document, and safe as a file name
    caption: str
    draw: Callable[["Axes"], None]  # a legend is added for whatever it labels
    height_in: float = 2.5
    width_in: float = COLUMN_WIDTH_IN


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


@dataclass(frozen=True)
class Bullets:
    items: list[Paragraph]


@dataclass(frozen=True)
class Banner:
    """The conclusion that a page opens on."""

    headline: str
    text: str
    tone: Tone


Block = Banner | Bullets | Gallery | Paragraph | Table


@dataclass(frozen=True)
class Section:
    title: str
    anchor: str
    blocks: list[Block] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)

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

    def tables(self) -> list[Table]:
        return [b for _, section in self.walk() for b in section.blocks if isinstance(b, Table)]

    def pictures(self) -> list[Picture]:
        galleries = (b for _, s in self.walk() for b in s.blocks if isinstance(b, Gallery))
        return [picture for gallery in galleries for picture in gallery.pictures]
