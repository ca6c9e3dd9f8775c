"""Reads what `--series` asks for, from a file, an inventory or a bundle. All are plain data."""

import math
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from osmeter.bundle.manifest import Request
from osmeter.catalog.discovery import runnable
from osmeter.catalog.plan import sweep
from osmeter.catalog.spec import MOST_ROUNDS, WORD
from osmeter.decoding import decode
from osmeter.errors import BadInput, unknown_choice
from osmeter.params import Param
from osmeter.units import parse_size

MOST_SERIES = 500
"""Of one experiment."""
_ROUNDS, _SERIES = "rounds", "series"
_EVERY_EXPERIMENT = ""
_MOST_FILE_BYTES = 64 * 1024
_MOST_KEYS, _MOST_PER_DOUBLING = 16, 8
_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,6})?) ?([kmgt]?)(ib|b|)", re.IGNORECASE)
_EXAMPLE = "file_read: {order: random, block: [4KiB, 64KiB]}"


class _Loader(yaml.BaseLoader):
    """Every value stays text, so 010 is not 8."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if (name := _name(key.value)) in seen:
                problem = f"'{key.value}' is given twice; make one entry of them, with a list"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(name)
        return mapping


def read_series_file(path: Path) -> dict[str, Request]:
    if not path.is_file():
        raise BadInput(f"There is no series file {path}. Write one, such as `{_EXAMPLE}`.")
    if path.stat().st_size > _MOST_FILE_BYTES:
        raise BadInput(f"{path} is over the limit of 64 KiB. Use lists and sweeps.")
    try:
        text = unicodedata.normalize("NFKC", decode(path.read_bytes(), "It"))  # for pasted spaces
        return read_requests(yaml.load(text.expandtabs(4), Loader=_Loader))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BadInput(f"{path}{line}: {error.problem}. It is YAML, like `{_EXAMPLE}`.") from None
    except (yaml.YAMLError, RecursionError):
        raise BadInput(f"{path} cannot be read as YAML, like `{_EXAMPLE}`.") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_requests(given: object) -> dict[str, Request]:
    """By experiment, in their form only: custom_series.py holds them against the specs."""
    if not isinstance(given, Mapping) or not given:
        raise BadInput(f"It must give experiments and their series, like `{_EXAMPLE}`.")
    requests = {}
    for name, entry in ((_name(key), entry) for key, entry in given.items()):
        if name == _ROUNDS:
            requests[_EVERY_EXPERIMENT] = Request(rounds=_rounds(entry))
            continue
        if name not in runnable():
            raise unknown_choice("experiment", name, [*runnable(), _ROUNDS])
        try:
            requests[name] = _request(entry)
        except BadInput as error:
            raise BadInput(f"{name}: {error}") from None
    return requests


def requests_for(experiments: list[str], requests: Mapping[str, Request]) -> dict[str, Request]:
    """Those of a run. `rounds` at the top holds for each experiment that has none of its own."""
    rounds = requests.get(_EVERY_EXPERIMENT, Request()).rounds
    own = {name: requests.get(name, Request()) for name in experiments}
    filled = {name: Request(each.rounds or rounds, each.series) for name, each in own.items()}
    return {name: each for name, each in filled.items() if each != Request()}


def _name(key: object) -> str:
    return str(key).strip().lower()[:64]


def _request(entry: object) -> Request:
    fields: dict[str, Any] = {_SERIES: entry}
    if isinstance(entry, Mapping):
        fields = {_name(key): value for key, value in entry.items()}
    rounds, groups = fields.pop(_ROUNDS, None), fields.pop(_SERIES, None)
    if groups and fields:
        raise BadInput(f"'{next(iter(fields))}' is beside `series`. Move it into each series.")
    groups = groups or fields or []
    groups = groups if isinstance(groups, list) else [groups]
    series, count = [], 0
    for group in groups:
        if not isinstance(group, Mapping) or not 0 < len(group) <= _MOST_KEYS:
            raise BadInput("A series is a few keys with values, like `{order: random}`.")
        series.append({_name(key): _values(_name(key), value) for key, value in group.items()})
        if (count := count + math.prod(map(len, series[-1].values()))) > MOST_SERIES:
            raise too_many_series()
    return Request(None if rounds is None else _rounds(rounds), series)


def too_many_series() -> BadInput:
    return BadInput(f"That is more than the limit of {MOST_SERIES} series. Ask for fewer values.")


def _rounds(value: object) -> int:
    rounds = _value(_ROUNDS, value)
    if not isinstance(rounds, int) or not 1 <= rounds <= MOST_ROUNDS:
        raise BadInput(f"rounds is {rounds}, but must be a whole number from 1 to {MOST_ROUNDS}.")
    return rounds


def _values(key: str, given: object) -> list[Param]:
    values: list[Param] = []
    for item in given if isinstance(given, list) and given else [given]:
        values += _sweep(key, item) if isinstance(item, Mapping) else [_value(key, item)]
        if len(values) > MOST_SERIES:
            raise too_many_series()
    return list(dict.fromkeys(values))


def _sweep(key: str, given: Mapping[object, object]) -> list[int]:
    fields = {"from": 0, "to": 0, "per_doubling": 1}
    for name, text in ((_name(name), text) for name, text in given.items()):
        if name not in fields:
            raise unknown_choice(f"part of the sweep of {key},", name, fields)
        fields[name] = number if isinstance(number := _value(key, text), int) else 0
    first, last, per_doubling = fields.values()
    if not (0 < first <= last and 1 <= per_doubling <= _MOST_PER_DOUBLING):
        raise BadInput(
            f"The sweep of {key} must rise, with 1 to {_MOST_PER_DOUBLING} values in a doubling, "
            "like `{from: 4KiB, to: 1MiB, per_doubling: 2}`."
        )
    return sweep(first, last, per_doubling)


def _value(key: str, given: object) -> Param:
    if not isinstance(given, int | float | str) or given == "":
        raise BadInput(f"{key} needs a word, a number or a size, or a flat list of them.")
    text = str(given).strip()
    if size := _SIZE.fullmatch(text):
        number, prefix, unit = size[1], size[2].upper(), size[3].lower()
        if prefix and unit == "b":
            raise BadInput(f"{key} is {text}, which may count in 1000s. Write {number}{prefix}iB.")
        if prefix:
            return parse_size(f"{number}{prefix}iB") or 0
        if re.fullmatch(r"0|[1-9][0-9]*", number):
            return int(number)
    elif WORD.fullmatch(text):
        return text
    raise BadInput(
        f"{key} is '{text[:40]}', which is no word, whole number or size. "
        "Write a number like 1024, a size like 1.5MiB, and several like [1, 2, 4]."
    )
