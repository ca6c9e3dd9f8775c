"""Column widths for paper, where a table cannot scroll."""

from osmeter.report.document import Table

TABLE_WIDTH_EM = 60
GAP_EM = 0.9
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


def column_shares(table: Table) -> list[float]:
    """Each column's share of the width that the gaps leave. Figures are never wrapped."""
    room_em = TABLE_WIDTH_EM - GAP_EM * (len(table.columns) - 1)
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
