"""Invented figures for every kind of row, with the shapes that real curves have."""

from osmeter.catalog.discovery import headlines, spec_of
from osmeter.params import format_params

CORE_HZ = 3e9


def _cpu():
    for call, cost in {
        "getppid": 70,
        "getpid": 68,
        "getcwd": 150,
        "dup": 110,
        "pipe": 1400,
    }.items():
        yield "syscall", {"call": call, "state": "warm"}, cost
        yield "syscall", {"call": call, "state": "first"}, cost * 3 + 600


def invented_rows():
    """(metric, params, typical value); a headline row that is not listed here gets 100."""
    listed = [*_cpu(), *((h.metric, h.params, 100) for h in headlines())]
    rows = {}
    for metric, params, value in listed:
        if spec_of(metric, params):
            rows.setdefault((metric, format_params(params)), (metric, params, value))
    return list(rows.values())
