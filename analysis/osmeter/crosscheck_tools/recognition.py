"""Tells which tool wrote a text, and gives its figures under osmeter's names where they fit."""

import ipaddress
import re
from importlib import import_module

from osmeter.catalog.tools import tools
from osmeter.params import Params
from osmeter.readings import Figure, Reading
from osmeter.units import Unit

_SEARCHED_CHARACTERS = 256 * 1024  # at each end, which is where a tool shows what it is
# In someone's notes, `ping: 0.3 ms` is a figure and not ping's complaint.
COMPLAINS = r": (?! *(?:about |approx\S* |[~≈<>] ?)?[\d.,]+(?: ?[^\W\d]|$))"


def readers() -> list[str]:
    """Their modules. lmbench is only ever read, so the catalog of tools lacks it."""
    return ["lmbench", *(tool.module for tool in tools().values())]


def read_tool_output(text: str) -> Reading | None:
    """None for a text that no known tool wrote."""
    ends = f"{text[:_SEARCHED_CHARACTERS]}\n{text[_SEARCHED_CHARACTERS:][-_SEARCHED_CHARACTERS:]}"
    for module in readers():
        reader = import_module(f"{__package__}.{module}")
        if reader.SIGNATURE.search(ends):
            reading: Reading = reader.figures(text)
            return reading
    return None


def signature(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.MULTILINE)


def figure(metric: str, params: Params, value: float, unit: Unit, *remarks: str) -> Figure:
    return Figure(metric=metric, params=params, value=value, unit=unit, remarks=list(remarks))


def network_path(address: str | None) -> Params:
    if not address:
        return {}
    try:
        parsed = ipaddress.ip_address(address.removeprefix("::ffff:"))
    except ValueError:
        return {"path": "loopback" if "localhost" in address else "remote"}
    return {"path": "loopback" if parsed.is_loopback else "remote"}
