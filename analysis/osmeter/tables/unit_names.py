"""Units as people spell them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from osmeter.errors import BadInput
from osmeter.units import Unit

_POWERS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}
_PREFIX = r"(?P<prefix>(?:kilo|mega|giga|tera|kibi|mebi|gibi|tebi|[kmgt]i?)?) ?"
_DATA = rf"{_PREFIX}(?P<data>bytes?|bits?|b)"
_RATE = re.compile(rf"{_DATA}(?:ps|(?: ?/ ?| ?per ?|_per_|_)(?:seconds?|secs?|s)| ?s\^-1)", re.I)
_SIZE = re.compile(rf"{_DATA}|(?P<bare>(?-i:[KMG]))", re.I)
_HERTZ = re.compile(rf"{_PREFIX}(?:hz|hertz)", re.I)
_CYCLES = re.compile(
    rf"{_PREFIX}(?:(?:cpu|clock|core|tsc)[ _])?(?:cycles?|cyc|cc|clocks|clks?|ticks?)", re.I
)
_TIME = re.compile(r"(pico|nano|micro|milli|[pnuμm]|mu|)[ -]?(?:seconds?|secs?|s)")
_TIME_NS = {"p": 1e-3, "n": 1, "u": 1e3, "μ": 1e3, "mu": 1e3, "micro": 1e3, "m": 1e6, "": 1e9}
_TIME_NS |= {"pico": 1e-3, "nano": 1, "milli": 1e6}

_TOKEN = re.compile(r"[^\W_]+|/")
_SCALE_WORD = re.compile(r"thousand|million|hundred|10\^|[x×] ?10|\b1e\d|\b1,?000\b", re.I)
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_LONGEST_UNIT_TOKENS = 4


@dataclass(frozen=True)
class WrittenUnit:
    base: Unit
    factor: float
    cycles: bool = False  # the factor then gives cycles, and a clock rate gives nanoseconds
    remark: str = ""
    ambiguity: str = ""  # why the spelling does not settle the factor


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> WrittenUnit | None:
    text = text.strip(" .")
    if time := _TIME.fullmatch(text.casefold()):
        return WrittenUnit("ns", _TIME_NS[time[1]])
    if rate := _RATE.fullmatch(text):
        return _rate(rate)
    if cycles := _CYCLES.fullmatch(text):
        return WrittenUnit("ns", _multiplier(cycles["prefix"]), cycles=True)
    if hertz := _HERTZ.fullmatch(text):
        return WrittenUnit("Hz", _multiplier(hertz["prefix"]))
    if size := _SIZE.fullmatch(text):
        return _size(size)
    return WrittenUnit("ratio", 1) if text.casefold() in ("x", "×", "ratio") else None


def _multiplier(prefix: str) -> float:
    binary = prefix.lower().endswith("i")
    return float((1024 if binary else 1000) ** _POWERS[prefix[:1].lower()])


def _rate(rate: re.Match[str]) -> WrittenUnit:
    text, data = rate[0], rate["data"]
    bits = data == "b" or data.lower().startswith("bit")
    per = text[rate.end("data") :]
    # Mb/s and Mbps are bits, and so by custom is mbps. With mb/s or MBPS the case was lost.
    unclear = per == "PS" if data == "B" else (text.islower() and data == "b" and per != "ps")
    ambiguity = (
        f"'{text}' may be bits or bytes; write, for example, Mbit/s or MB/s" if unclear else ""
    )
    return WrittenUnit("B/s", _multiplier(rate["prefix"]) / (8 if bits else 1), ambiguity=ambiguity)


def _size(size: re.Match[str]) -> WrittenUnit | None:
    if (size["data"] or "").lower().startswith("bit"):
        return None
    prefix = (size["bare"] or size["prefix"]).lower()
    factor = 1024 ** _POWERS[prefix[:1]]
    loose = prefix and not prefix.endswith("i")
    remark = f"{size[0]} taken as {prefix[0].upper()}iB, as is usual for memory" if loose else ""
    return WrittenUnit("B", factor, remark=remark)


def leading_unit(text: str) -> tuple[WrittenUnit | None, str]:
    """The unit that `text` starts with, if it does, and what follows it."""
    ends = [token.end() for token in re.finditer(r"[^\W\d_]+(?:\^-1)?|×", text[:40])]
    for end in reversed(ends[:_LONGEST_UNIT_TOKENS]):
        if unit := parse_unit(text[:end]):
            return unit, text[end:].strip()
    return None, text


def units_in(label: str) -> tuple[WrittenUnit, ...]:
    """Those that a name, header or caption states."""
    return _units_and_rest(label)[0]


def without_units(label: str) -> str:
    return _units_and_rest(label)[1]


@lru_cache(maxsize=4096)
def _units_and_rest(label: str) -> tuple[tuple[WrittenUnit, ...], str]:
    if (whole := parse_unit(label)) and len(label) > 1:
        return (whole,), ""
    if _SCALE_WORD.search(label):
        return (), label
    units: list[WrittenUnit] = []
    kept, position = "", 0
    tokens = list(_TOKEN.finditer(label))
    for index, first in enumerate(tokens):
        if first.start() < position:
            continue
        for last in reversed(tokens[index : index + _LONGEST_UNIT_TOKENS]):
            if unit := _stated_unit(label, first.start(), last.end()):
                units.append(unit)
                kept, position = kept + label[position : first.start()], last.end()
                break
    return tuple(units), kept + label[position:]


def _stated_unit(label: str, start: int, end: int) -> WrittenUnit | None:
    text, before = label[start:end], label[:start].rstrip(" -")
    if before.endswith("per") or re.search(r"(?<![A-Za-z\d])\d+$", before):
        return None  # "4 KB blocks" and "per byte" describe the operation
    if len(text) == 1 or text.casefold() in ("cycle", "byte", "tick", "second", "sec", "cc"):
        alone = text in _BRACKETED.findall(label) or before.endswith((" in", "_"))
        return parse_unit(text) if alone and text not in "KMG" else None
    return parse_unit(text)


def is_cpu_clock(hertz: float) -> bool:
    return 2e7 <= hertz <= 2e10


def parse_clock(text: str) -> float:
    """The value of --clock, in Hz. A bare number is in whichever of GHz, MHz and Hz fits a CPU."""
    given = re.fullmatch(r"(\d{1,12}(?:[.,]\d{1,12})?(?:e\+?\d)?) *([a-z]*)", text.strip().lower())
    if given:
        unit = parse_unit(given[2] if given[2].endswith("z") else given[2] + "hz")
        factors = [1e9, 1e6, 1] if not given[2] else [unit.factor] if unit else []
        for factor in factors:
            hertz = float(given[1].replace(",", ".")) * factor
            if is_cpu_clock(hertz):
                return hertz
    raise BadInput(f"'{text}' is not the clock rate of a CPU. Write it like --clock 3.4GHz.")
