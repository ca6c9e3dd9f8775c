"""Rows and their figures in words, with no more digits than the interval supports."""

import re

from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.params import Param, Params
from osmeter.units import (
    format_interval,
    format_number,
    format_quantity,
    format_size,
    scale_for,
    shown_unit,
    supported_decimals,
)

SIZE_PARAMS = ("size", "bytes", "payload", "stride", "limit", "resident", "block")
NAMES_SHOWN = 3


def param_text(key: str, value: Param) -> str:
    return format_size(value) if isinstance(value, int) and key in SIZE_PARAMS else str(value)


def params_text(params: Params) -> str:
    return ", ".join(f"{key}={param_text(key, value)}" for key, value in sorted(params.items()))


def own_note(row: SummaryRow) -> str:
    """The row's note, less what the audit added to every row of its experiment."""
    return row.note.partition(DISTURBED)[0].rstrip("; ")


def without_advice(reason: str) -> str:
    """Why something is missing, less the rest of the message, which says how to get it."""
    return re.split(r"\. (?=[A-Z])|: (?=`|give |leave )|; (?=the notes )", reason)[0]


def some(names: list[str]) -> str:
    """The first few names, and how many more there are."""
    more = len(names) - NAMES_SHOWN
    return "; ".join(names[:NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def labelled(name: str, label: str | None) -> str:
    """Whatever names a run, with the user's label for it."""
    return f"{name} ({label})" if label else name


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _signed(text: str) -> str:
    return text.replace("-", "−")


def _ends(row: SummaryRow, scale: float) -> tuple[float | None, float | None]:
    if row.low is None or row.high is None:
        return None, None
    return row.low * scale, row.high * scale


def _like(row: SummaryRow, value: float, scale: float) -> str:
    """`value`, times `scale`, to the decimal place of the row's own figure."""
    decimals = supported_decimals((row.value or 0) * scale, *_ends(row, scale))
    return _signed(format_number(value * scale, decimals))


def _spread(row: SummaryRow, scale: float) -> str:
    if row.mean is None or row.sd is None:
        return ""
    decimals = supported_decimals((row.value or 0) * scale, *_ends(row, scale))
    # An outlying round widens the deviation but not the interval: two digits of it are enough.
    smaller = min(row.sd, abs(row.mean) or row.sd) * scale
    decimals = min(decimals, supported_decimals(smaller, None, None) - 1 if row.sd else 9)
    mean, deviation = (format_number(part * scale, decimals) for part in (row.mean, row.sd))
    if not round(row.sd * scale, decimals):
        deviation = f"<{format_number(10.0**-decimals, decimals)}" if row.sd else "0"
    return _signed(f"{mean} ± {deviation}")


def _cycles_per_ns(row: SummaryRow) -> float | None:
    return row.cycles / row.value if row.cycles and row.value else None


def median_text(row: SummaryRow) -> str:
    if row.value is None:
        return ""
    return _signed(format_quantity(row.value, shown_unit(row), row.low, row.high))


def interval_text(row: SummaryRow) -> str:
    if row.value is None or row.low is None or row.high is None:
        return ""
    return _signed(format_interval(row.value, shown_unit(row), row.low, row.high))


def spread_text(row: SummaryRow) -> str:
    """Mean ± standard deviation, in the scale of the median."""
    return _spread(row, 1 / scale_for(row.value or 0, shown_unit(row)).factor)


def alongside(row: SummaryRow, value: float | None) -> str:
    """Another figure for the same thing, such as a tool's, in the row's scale and precision."""
    if value is None:
        return ""
    if not row.value or not 0.5 < value / row.value < 2:
        return format_quantity(value, shown_unit(row), 0.9 * value, 1.1 * value)
    factor, symbol = scale_for(row.value, shown_unit(row))
    return f"{_like(row, value, 1 / factor)} {symbol}"


def median_cycles(row: SummaryRow) -> str:
    scale = _cycles_per_ns(row)
    return _like(row, row.value or 0, scale) if scale else ""


def median_ticks(row: SummaryRow, counter_hz: float | None) -> str:
    if not counter_hz or row.unit != "ns" or row.value is None:
        return ""
    return _like(row, row.value, counter_hz / 1e9)


def interval_cycles(row: SummaryRow) -> str:
    scale = _cycles_per_ns(row)
    if not scale or row.cycles is None or row.low is None or row.high is None:
        return ""
    return _signed(format_interval(row.cycles, "ratio", row.low * scale, row.high * scale))


def spread_cycles(row: SummaryRow) -> str:
    scale = _cycles_per_ns(row)
    return _spread(row, scale) if scale else ""


def rough_number(value: float, digits: int = 3) -> str:
    """A figure that has no interval, without the trailing zeros that would claim precision."""
    text = format_number(value, supported_decimals(value, None, None) + digits - 3)
    return _signed(text.rstrip("0").rstrip(".") if "." in text else text)


def amount(value: float) -> str:
    """A count is exact."""
    return f"{value:,.0f}" if value == round(value) or value > 100 else rough_number(value)


def rough(value: float, unit: str, digits: int = 3) -> str:
    factor, symbol = scale_for(value, unit)
    return f"{rough_number(value / factor, digits)} {symbol}"


def quote(row: SummaryRow) -> str:
    """The row's figure for use in a sentence."""
    return median_text(row) + (" (suspect)" if row.status == "suspect" else "")


def ratio_text(top: SummaryRow, bottom: SummaryRow, scale: float = 1.0, digits: int = 4) -> str:
    """One row over another, to the digits that both intervals leave, and two at least."""
    if not top.value or not bottom.value:
        return "an unknown number of"
    ratio = scale * top.value / bottom.value
    decimals = two_digits = supported_decimals(ratio, None, None) - 1
    if top.low and top.high and bottom.low and bottom.high and bottom.low > 0:
        low, high = scale * top.low / bottom.high, scale * top.high / bottom.low
        decimals = max(two_digits, min(supported_decimals(ratio, low, high), decimals + digits - 2))
    # "1.0 times" would deny a difference that the two figures show.
    if round(ratio, decimals) == 1 and round(ratio, 2) != 1 and not _overlap(top, bottom):
        decimals = 2
    return _signed(format_number(ratio, decimals))


def in_cycles(row: SummaryRow) -> str:
    """As `quote`, with the cycles too."""
    asides = [cycles_text(median_cycles(row)), "suspect" * (row.status == "suspect")]
    return median_text(row) + (f" ({'; '.join(filter(None, asides))})" if any(asides) else "")


def cycles_text(number: str) -> str:
    return number and f"{number} {'cycle' if number == '1' else 'cycles'}"


def with_unit(row: SummaryRow, numbers: str) -> str:
    """For an interval or a spread that has no column heading to give its unit."""
    return numbers and f"{numbers} {scale_for(row.value or 0, shown_unit(row)).symbol}"


def exact(value: float) -> SummaryRow:
    """A figure with no doubt of its own, to take a ratio against."""
    return SummaryRow("", "", {}, unit="ratio", value=value, low=value, high=value)


def _overlap(one: SummaryRow, other: SummaryRow) -> bool:
    if one.low is None or one.high is None or other.low is None or other.high is None:
        return False
    return one.low <= other.high and other.low <= one.high


def against(one: SummaryRow, other: SummaryRow, of_other: str) -> str:
    """Ends a sentence: `70 µs, 3.5 times the 21 µs of a thread.` Noise gets no ratio."""
    if _overlap(one, other):
        return f"{quote(one)}, against {quote(other)} for {of_other}. Their intervals overlap."
    return (
        f"{quote(one)}, {ratio_text(one, other, digits=3)} times the {quote(other)} of {of_other}."
    )
