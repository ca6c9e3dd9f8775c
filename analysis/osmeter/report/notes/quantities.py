"""A figure as people type it: `8,5 ms`, `1 Gbit/s`, `DDR4-3200`, `1,200 cycles`."""

import re
import unicodedata

from osmeter.errors import BadInput
from osmeter.report.notes.model import Stated
from osmeter.tables.numerals import NUMERAL, Convention
from osmeter.tables.unit_names import parse_unit

_EXAMPLES = {
    "ns": ("a time", "120 ns", "1.5 us", "300 cycles"),
    "B/s": ("a rate", "550 MB/s", "1 Gbit/s"),
    "B": ("a size", "32 KiB", "12 GiB"),
    "Hz": ("a frequency", "3.5 GHz"),
    "ratio": ("a ratio", "2.5"),
    "T/s": ("a memory speed", "3200 MT/s"),
    "rpm": ("a spindle speed", "7200 rpm"),
    "bits": ("a width", "64 bits"),
    "count": ("a number", "2"),
    "hours": ("a number of hours", "12", "7.5 h"),
}
# Dimensions that no measurement has. Data sheets give a memory's transfers as megahertz.
_FACTORS: dict[str, dict[str, float]] = {
    "T/s": {"mt/s": 1e6, "mts": 1e6, "mhz": 1e6, "gt/s": 1e9, "ghz": 1e9, "": 1e6},
    "rpm": {"rpm": 1, "krpm": 1e3, "k rpm": 1e3, "k": 1e3, "": 1},
    "bits": {"bit": 1, "bits": 1, "byte": 8, "bytes": 8, "": 1},
    "count": {"channel": 1, "channels": 1, "": 1},
    "hours": dict.fromkeys(("", "h", "hr", "hrs", "hour", "hours"), 1),
    "ratio": {"x": 1, "×": 1, "times": 1, "%": 0.01, "": 1},
}
_QUANTITY = re.compile(
    rf"(?:[~≈]|about|approx\.?|(?:lp)?ddr\d\w?[- ])? ?(?P<sign>[-−+]?) ?(?P<numeral>{NUMERAL})"
    r"[ -]?(?P<unit>.*)",
    re.IGNORECASE,
)
_ETHERNET = re.compile(r"(?<=[GM])bE$", re.IGNORECASE)
_TICKS = re.compile("tsc|tick", re.IGNORECASE)
_LONGEST = 60
_LARGEST = 1e18
_SMALLEST = 1e-9


def _factor(unit: str, dimension: str) -> tuple[float, bool] | None:
    """What one of `unit` is worth, and whether that is in cycles."""
    if dimension in _FACTORS:
        factor = _FACTORS[dimension].get(unit.casefold())
        return (factor, False) if factor else None
    written = parse_unit(_ETHERNET.sub("bit/s", unit).replace("ops/s", "Hz")) if unit else None
    if written is None or written.base != dimension:
        return None
    if written.ambiguity:
        raise BadInput(f"{written.ambiguity}.")
    return written.factor, written.cycles


def read_quantity(text: str, dimension: str) -> Stated:
    """Raises BadInput, with what to write instead."""
    what, *examples = _EXAMPLES[dimension]
    advice = f"Write {what}, such as {' or '.join(examples)}."
    plain = " ".join(unicodedata.normalize("NFKC", text).split())
    found = _QUANTITY.fullmatch(plain) if len(plain) <= _LONGEST else None
    if found is None:
        raise BadInput(f"'{plain[:_LONGEST]}' is not a number with a unit. {advice}")
    numeral, unit = found["numeral"], found["unit"]
    worth = _factor(unit, dimension)
    if worth is None and (unit or numeral != "0"):
        fault = f"is not {what}" if unit else "has no unit"
        raise BadInput(f"'{plain}' {fault}. {advice}")
    factor, in_cycles = worth or (1, False)
    # Nobody counts thousandths of a cycle or a turn, so there a separator marks thousands.
    whole = (in_cycles and factor == 1) or (dimension in ("rpm", "T/s") and factor in (1, 1e6))
    if whole and Convention.needed_for(numeral):
        numeral = re.sub(r"\D", "", numeral)
    value = Convention("." if "," not in numeral else None).value(numeral)
    if value is None or not (value == 0 or _SMALLEST < value * factor < _LARGEST):
        raise BadInput(f"'{plain}' is not a usable number. {advice}")
    value *= -factor if found["sign"] in ("-", "−") else factor
    return Stated(plain, value, in_cycles, in_cycles and bool(_TICKS.search(unit)))
