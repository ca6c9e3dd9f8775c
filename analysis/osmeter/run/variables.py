"""The osmeter_* variables that users set, and how their values are read."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import fields

from osmeter.bundle.manifest import LONGEST_LABEL, Request
from osmeter.catalog.plan import check_profile, check_suite, select_experiments
from osmeter.catalog.series_file import read_requests, read_series_file
from osmeter.catalog.user_experiments import use_folder
from osmeter.errors import BadInput, unknown_choice
from osmeter.run.ab_request import read_change
from osmeter.units import parse_duration, parse_size

PREFIX = "osmeter_"
SMALLEST_CACHE_LIMIT_MIB = 16  # file_cache is skipped below twice that, and the rest still runs
_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


class Variables(Struct, kw_only=True):
    """One host's. None stands for a default that depends on the host, or on the resumed run."""

    profile: str | None = None
    suite: str | None = None
    only: list[str] | None = None
    experiments: str | None = None  # a folder
    series: dict[str, Request] | None = None
    seed: int | None = None
    label: str | None = None
    cache_limit: int | None = None
    ab: str | None = None
    within: float | None = None
    budget: float | None = None  # seconds
    results_dir: str = "results"
    resume: bool = False
    force: bool = False
    builder: str | None = None
    grace_seconds: int = 120
    data_dir: str | None = None
    remote_dir: str | None = None
    address: str = ""
    peer: str = ""
    base_port: int = 5310
    tune: bool | None = None
    tune_isolcpus: bool = True
    tune_irqbalance: bool = True
    tune_irq_affinity: bool = True
    tune_turbo: bool = True
    tune_governor: bool = True
    tune_deep_c_states: bool = True
    tune_update_timers: bool = True
    tune_numa_balancing: bool = True
    reboot: bool = True
    reboot_timeout_s: int | None = None
    keep_tuned: bool = False
    smt_off: bool = False
    realtime: bool = False
    kernel_args: Any = None  # checked on the host, by the role that applies it


RUN_WIDE = Variables.__struct_fields__[: Variables.__struct_fields__.index("data_dir")]


def _flag(value: Any) -> bool:
    if str(value).lower() not in _WORDS:
        raise ValueError("true or false")
    return _WORDS[str(value).lower()]


def _text(value: Any) -> str:
    if isinstance(value, bool | list | dict) or not str(value).isprintable():
        raise ValueError("one line of text")
    return str(value)


def _label(value: Any) -> str | None:
    if isinstance(value, bool | float):  # YAML has made 6.1 of 6.10, or False of off
        raise ValueError("text: put it in quotes")
    if len(label := _text(value).strip()) > LONGEST_LABEL:
        raise ValueError(f"at most {LONGEST_LABEL} characters")
    return label or None


def _whole(low: int, high: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", str(value)) or not low <= int(value) <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return int(value)

    return read


def _cache_limit(value: Any) -> int:
    least_mib = SMALLEST_CACHE_LIMIT_MIB
    size = int(value) if re.fullmatch(r"[0-9]{1,18}", str(value)) else parse_size(str(value))
    if size is None or size < least_mib << 20:
        raise ValueError(f"a number of bytes, or a size such as 512MiB, of {least_mib}MiB or more")
    return size


def _budget(value: Any) -> float:
    seconds = parse_duration(str(value))
    if seconds is None or not 1 <= seconds <= 24 * 3600:
        raise ValueError("a time from 1s to 24h, with its unit, such as 90s or 10m")
    return seconds


def _percentage(value: Any) -> float:
    found = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?) ?%", str(value))
    if not found or not 0 < float(found[1]) <= 100:
        raise ValueError("above 0% and at most 100%, such as 3%")
    return float(found[1]) / 100


def _change(value: Any) -> str:
    read_change(str(value))
    return str(value)


def _experiments(value: Any) -> list[str]:
    listed = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return select_experiments(re.findall(r"[^\s,;]+", listed))


def _folder_of_experiments(value: Any) -> str:
    use_folder(folder := Path(_text(value)).expanduser().resolve())
    return str(folder)


def _series(value: Any) -> dict[str, Request]:
    """A file's name, or what such a file holds."""
    if isinstance(value, str):
        return read_series_file(Path(value).expanduser())
    try:
        return read_requests(value)
    except BadInput as error:
        raise BadInput(f"{PREFIX}series: {error}") from None


_READERS: dict[str, Callable[[Any], Any]] = {
    **{f.name: _flag if f.type in (bool, bool | None) else _text for f in fields(Variables)},
    "profile": lambda value: check_profile(str(value)),
    "suite": lambda value: check_suite(str(value)),
    "only": _experiments,
    "experiments": _folder_of_experiments,
    "series": _series,
    "seed": _whole(0, 2**53),
    "label": _label,
    "cache_limit": _cache_limit,
    "ab": _change,
    "within": _percentage,
    "budget": _budget,
    "grace_seconds": _whole(1, 86400),
    "reboot_timeout_s": _whole(1, 86400),
    "base_port": _whole(1024, 65000),
    "kernel_args": lambda value: value,
}


def read_variables(given: Mapping[str, Any]) -> Variables:
    """Reads the osmeter_* names of `given`. An empty value is the same as none.

    The user's own experiments come first and join the catalog, since other variables name them.
    """
    read = {}
    for name, value in sorted(given.items(), key=lambda pair: pair[0] != f"{PREFIX}experiments"):
        if not name.startswith(PREFIX):
            continue
        field = name.removeprefix(PREFIX)
        if field not in _READERS:
            raise unknown_choice("variable", name, sorted(PREFIX + known for known in _READERS))
        try:
            if value not in (None, "") or field.startswith("tune_"):  # a role reads those as false
                read[field] = _READERS[field](value)
        except ValueError as wanted:
            raise BadInput(f"{name} is {value!r}, but must be {wanted}.") from None
    return Variables(**read)
