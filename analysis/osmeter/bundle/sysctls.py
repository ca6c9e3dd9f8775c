"""Which of two machines' recorded kernel settings differ, and which values are fit to publish."""

import re
from collections.abc import Iterable

from osmeter.bundle.machine import Machine
from osmeter.bundle.scrubber import REDACTED

# The kernel works these out at boot from the memory that it finds, which is never quite the same.
_IN_STEP_WITH_MEMORY = (
    "net.ipv4.tcp_mem",
    "net.ipv4.tcp_max_syn_backlog",
    "net.ipv4.tcp_max_tw_buckets",
    "vm.min_free_kbytes",
)
_CAPPED_BY_MEMORY = ("net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem")
_BETWEEN_BOOTS = 1.05
_ROUNDING = 2  # some follow the size of a hash table, which is a power of two

_NUMBERS = re.compile(r"\d{1,20}(?: \d{1,20})*", re.ASCII)
# Anyone can load a congestion control, a queueing discipline or a scheduler, and name it.
_KERNELS_OWN = re.compile(
    r"-?[\d ]+|\d\.\d|0x[\da-f]{4}|always|never|inherit|madvise|defer(\+madvise)?"
    r"|none|voluntary|full|lazy"
    r"|(en|dis)abl(ed|ing)|(tcp|udp|rdma)6?|reno|cubic|bbr|bic|cdg|dctcp|highspeed|htcp|hybla"
    r"|illinois|lp|nv|scalable|vegas|veno|westwood|yeah|[pb]fifo|pfifo_fast|noqueue|sfq|cake|fq"
    r"|(fq_)?(codel|pie)",
    re.ASCII,
)


def public_value(value: str) -> str:
    return value if _KERNELS_OWN.fullmatch(value) else REDACTED


def public_assignment(machines: Iterable[Machine], text: str) -> str:
    """`KEY=VALUE`. A key that osmeter does not record may name an interface."""
    key, _, value = (part.strip() for part in text.partition("="))
    is_recorded = any(key in (machine.sysctls or {}) for machine in machines)
    return f"{key if is_recorded else REDACTED}={public_value(value)}"


def changed_sysctls(a: Machine, b: Machine) -> dict[str, tuple[str, str]]:
    """Of those that both record. What the size of their memory accounts for is no change."""
    ours, theirs = a.sysctls or {}, b.sysctls or {}
    totals = a.memory.total_bytes, b.memory.total_bytes
    growth = totals[1] / totals[0] if totals[0] and totals[1] else 1
    return {
        name: (one, other)
        for name, one in ours.items()
        if (other := theirs.get(name, one)) != one
        and REDACTED not in (one, other)
        and not _follows_memory(name, one, other, growth)
    }


def _follows_memory(name: str, one: str, other: str, growth: float) -> bool:
    if name not in _IN_STEP_WITH_MEMORY + _CAPPED_BY_MEMORY:
        return False
    if not (_NUMBERS.fullmatch(one) and _NUMBERS.fullmatch(other)):
        return False
    least, most = 1 / _BETWEEN_BOOTS, _BETWEEN_BOOTS
    if name in _IN_STEP_WITH_MEMORY and not least <= growth <= most:
        least, most = least * min(1, growth) / _ROUNDING, most * max(1, growth) * _ROUNDING
    pairs = zip(map(int, one.split()), map(int, other.split()), strict=False)
    return all(least * before <= after <= most * before for before, after in pairs)
