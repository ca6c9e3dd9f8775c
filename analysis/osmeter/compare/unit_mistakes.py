"""Ratios that suggest a unit mix-up in someone's table."""

from osmeter.units import Unit

# Machines differ too, so a gap counts when it is within the second factor of the first.
_PREFIXES = (1e3, 2.5), (1e6, 2.5)
_BITS = 8, 1.35
_EXAMPLES = {
    "ns": "ns, µs and ms",
    "B/s": "kB/s, MB/s and GB/s",
    "B": "KiB, MiB and GiB",
    "Hz": "kHz, MHz and GHz",
}


def unit_mistake_hint(ratio: float, unit: Unit) -> str:
    """Empty unless the gap is about 1,000, a million, or for a rate 8."""
    if ratio <= 0 or unit not in _EXAMPLES:
        return ""
    gap = max(ratio, 1 / ratio)
    for factor, within in _PREFIXES:
        if factor / within <= gap <= factor * within:
            mixed = _EXAMPLES[unit]
            return f"a factor of about {factor:,.0f} suggests a unit mix-up; check {mixed}"
    factor, within = _BITS
    if unit == "B/s" and factor / within <= gap <= factor * within:
        return "a factor of about 8 suggests a unit mix-up; check bits (Mb/s) and bytes (MB/s)"
    return ""
