"""Tables that use osmeter's own metric names and parameters, as a bundle's summary.csv does."""

import re
from collections.abc import Iterator
from functools import cache

from osmeter.catalog.discovery import headlines, metric_of
from osmeter.errors import BadInput
from osmeter.params import Params, includes, parse_param
from osmeter.readings import Figure, Unused
from osmeter.tables.cells import NoFigure, parse_cell
from osmeter.tables.names import Match, UnknownName
from osmeter.tables.numerals import AmbiguousNumber, Convention
from osmeter.tables.sheet import Row, Sheet
from osmeter.tables.unit_names import parse_unit
from osmeter.tables.vocabulary import vocabulary

_NEEDED = {"metric", "params", "value", "unit"}
_NUMERIC = ("value", "low", "high", "mean", "sd", "cycles")
_PAIR = re.compile(r"(\w+) ?= ?([^\s;,()]+)")

Record = tuple[Row, dict[str, str]]


def summary_records(sheet: Sheet) -> list[Record] | None:
    """Each row by column name; None when the sheet is some other table."""
    for index, row in enumerate(sheet.rows):
        headers = [cell.casefold() for cell in row.cells]
        if {"metric", "params", "round"} <= set(headers) or {"against", "ours"} <= set(headers):
            raise BadInput("it is a bundle's rounds or checks. Give its summary.csv or its folder.")
        if set(headers) >= _NEEDED:
            body = (r for r in sheet.rows[index + 1 :] if r.filled and r.cells != row.cells)
            return [(r, dict(zip(headers, r.cells, strict=False))) for r in body]
    return None


def numeric_cells(records: list[Record]) -> list[str]:
    return [fields.get(column, "") for _, fields in records for column in _NUMERIC]


def read_summary(records: list[Record], convention: Convention) -> Iterator[Figure | Unused]:
    for row, fields in records:
        text = " ".join(filter(None, (fields.get(key) for key in ("metric", "params", "value"))))
        try:
            yield _figure(row, text, fields, convention)
        except NoFigure as reason:
            yield Unused(where=row.where, text=text or row.text, reason=str(reason))
        except AmbiguousNumber as error:
            raise AmbiguousNumber(f"{row.where}: {error}") from None


def _figure(row: Row, text: str, fields: dict[str, str], convention: Convention) -> Figure:
    name, params = fields.get("metric", "").casefold(), _params(fields.get("params", ""))
    metric = metric_of(name, params)
    if metric is None:
        raise UnknownName(f"'{name}' is not one of this version's metrics")
    status = fields.get("status", "").casefold() or "ok"
    if status != "ok":
        raise NoFigure(": ".join(filter(None, [f"its status is {status}", fields.get("note")])))
    given = parse_unit(
        fields.get("unit", "").replace("b/s", "B/s", len(fields.get("unit", "")) == 3)
    )

    def amount(column: str) -> float:
        written = parse_cell(fields.get(column, ""))
        unit, number = written.unit or given, convention.value(written.numeral)
        if unit is None or unit.base != metric.unit or unit.cycles or unit.ambiguity:
            raise NoFigure(
                f"its unit is '{fields.get('unit', '')}', and {name} is in {metric.unit}"
            )
        if number is None:
            raise NoFigure(f"'{written.numeral}' is not a well-formed number")
        return number * unit.factor * (-1 if written.negative else 1)

    figure = Figure(metric=name, params=params, value=amount("value"), unit=metric.unit)
    if fields.get("low") and fields.get("high"):
        figure.low, figure.high = amount("low"), amount("high")
    figure.host, figure.where, figure.text = fields.get("host", ""), row.where, text
    return figure


@cache
def _capitalised() -> dict[str, str]:
    """Values such as L1 and O2, by their lower case."""
    params = [values for o in vocabulary().operations for values in o.params.values()]
    values = [
        *(v for row in headlines() for v in row.params.values()),
        *(v for p in params for v in p),
    ]
    return {value.casefold(): value for value in values if isinstance(value, str)}


def _params(text: str) -> Params:
    pairs = _PAIR.findall(text.casefold())
    return {key: parse_param(_capitalised().get(value, value)) for key, value in pairs}


def match_spelled_out(name: str) -> Match | None:
    """For a name such as `task.create kind=thread`; a headline row may supply what it omits."""
    metric_name = re.split(r"[\s(\[:,;]", name.casefold(), maxsplit=1)[0]
    rest, params = name[len(metric_name) :], _params(name)
    metric = metric_of(metric_name, params)
    if metric is None or re.search(r"\w", _PAIR.sub("", rest)):
        return None
    rows = [h.params for h in headlines() if h.metric == metric_name and includes(h.params, params)]
    if len(rows) == 1:
        return Match(metric_name, rows[0], metric.unit)
    return Match(metric_name, params, metric.unit) if params and not rows else None
