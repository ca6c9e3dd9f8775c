"""The parameters that, with a metric's name, identify a row."""

import re
from collections.abc import Mapping

Param = int | str
Params = dict[str, Param]

_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,19}")


def format_params(params: Mapping[str, Param]) -> str:
    """The bundle's form: `key=value;key=value`, sorted by key."""
    return ";".join(f"{key}={params[key]}" for key in sorted(params))


def row_name(metric: str, params: Mapping[str, Param]) -> str:
    """`METRIC PARAMS`, as in summary.csv."""
    return f"{metric} {format_params(params)}".strip()


def parse_param(text: str) -> Param:
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else text


def parse_params(text: str) -> Params:
    """The inverse of `format_params`. Raises ValueError on any other form."""
    params: Params = {}
    for pair in text.split(";") if text else []:
        key, equals, value = pair.partition("=")
        if not key or not equals:
            raise ValueError(f"'{pair}' is not key=value")
        params[key] = parse_param(value)
    return params


def includes(params: Mapping[str, Param], wanted: Mapping[str, Param | None]) -> bool:
    """Whether `params` has each wanted value. None asks for the key to be absent."""
    return all(params.get(key) == value for key, value in wanted.items())
