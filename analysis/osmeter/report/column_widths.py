"""Widths for paper, where nothing can scroll."""

from osmeter.report.document import Gallery, Table

LINE_EM = 60
_WIDEST_EM = 70
GAP_EM = 0.9
_LINE_IN = 6.4  # less than it is, so that a lone picture is a little enlarged
_MANY_FIGURES = 6
_CHARACTER_EM = 0.52
_ASIDE_SCALE = 0.9
_UNWRAPPED_CHARACTERS = 14  # a text column no wider than this is kept on one line
_WRAPPED_CHARACTERS = 48
_LEAST_WRAPPED_SHARE = 0.18


def _characters(table: Table, index: int) -> float:
    cells = [row.cells[index] for row in table.rows]
    words = table.columns[index].title.split()
    # Headings wrap between words, and are bold.
    heading = min(1.1 * max(map(len, words), default=0), _UNWRAPPED_CHARACTERS)
    return max([heading, *(max(len(c.text), _ASIDE_SCALE * len(c.aside)) for c in cells), 1])


def table_width_em(table: Table) -> int:
    """A table of many figures is set smaller, so that its names need not wrap."""
    if sum(column.numeric for column in table.columns) < _MANY_FIGURES:
        return LINE_EM
    columns = range(len(table.columns))
    wanted = sum(_characters(table, index) * _CHARACTER_EM + GAP_EM for index in columns)
    return max(LINE_EM, min(round(wanted), _WIDEST_EM))


def column_shares(table: Table) -> list[float]:
    """Each column's share of the width that the gaps leave. Figures are never wrapped."""
    room_em = table_width_em(table) - GAP_EM * (len(table.columns) - 1)
    wanted = [_characters(table, index) for index in range(len(table.columns))]
    wraps = [
        not column.numeric and (index == 0 or characters > _UNWRAPPED_CHARACTERS)
        for index, (column, characters) in enumerate(zip(table.columns, wanted, strict=True))
    ]
    shares = [min(n, _WRAPPED_CHARACTERS) * _CHARACTER_EM / room_em for n in wanted]
    flexible = sum(share for share, wrap in zip(shares, wraps, strict=True) if wrap)
    left = max(1 - (sum(shares) - flexible), _LEAST_WRAPPED_SHARE)
    if flexible > left:
        shares = [s * left / flexible if wrap else s for s, wrap in zip(shares, wraps, strict=True)]
    return [share / sum(shares) for share in shares]


def picture_shares(gallery: Gallery) -> list[float]:
    """Of the line's width. Several pictures go in pairs."""
    if gallery.pictures[1:]:
        return [0.47] * len(gallery.pictures)
    return [round(min(picture.width_in / _LINE_IN, 0.95), 2) for picture in gallery.pictures]
