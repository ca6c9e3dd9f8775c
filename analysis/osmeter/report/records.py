"""A bundle as plain Python data, for `osmeter.load`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from osmeter.bundle.opening import open_bundle
from osmeter.bundle.rows import Keyed
from osmeter.bundle.sums import check_sums
from osmeter.catalog.discovery import spec_of
from osmeter.catalog.plan import scalar
from osmeter.params import Params, format_params

Table = list[dict[str, Any]]


@dataclass(frozen=True)
class Records:
    """Each table is a list of rows with the same keys, as `pandas.DataFrame` takes it."""

    summary: Table = field(repr=False)
    rounds: Table = field(repr=False)
    checks: Table = field(repr=False)
    manifest: dict[str, Any] = field(repr=False)
    machines: dict[str, dict[str, Any]] = field(repr=False)  # by host
    path: Path


def read_records(path: Path) -> Records:
    with open_bundle(path) as bundle:
        tables: Sequence[Sequence[Keyed]] = bundle.summary, bundle.rounds, bundle.checks
        check_sums(bundle.folder)
        summary, rounds, checks = map(_table, tables)
        manifest, machines = map(msgspec.to_builtins, (bundle.manifest, bundle.machines))
    return Records(summary, rounds, checks, manifest, machines, path)


def _table(rows: Sequence[Keyed]) -> Table:
    keys = sorted({key for row in rows for key in row.params})
    by_name = {row.key[1:]: row for row in rows}
    values = {name: _defaults(row) | row.params for name, row in by_name.items()}
    table = []
    for row in rows:
        columns = msgspec.to_builtins(row) | {"params": format_params(row.params)}
        own = values[row.key[1:]]
        table.append(columns | {f"param_{k}" if k in columns else k: own.get(k) for k in keys})
    return table


def _defaults(row: Keyed) -> Params:
    """What a row's name leaves unsaid, such as the usual block size."""
    spec = spec_of(row.metric, row.params)
    rules = spec.settable if spec else []
    return {rule.key: scalar(rule.default) for rule in rules if rule.default is not None}
