"""Invented runs with known true figures, and osmeter's commands run within the test's process."""

import json
import random
import sys
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import write_sums
from osmeter.bundle.writing import write_manifest
from osmeter.cli.dispatch import dispatch
from osmeter.derive.seal import write_tables
from osmeter.derive.stats.interval import summarise
from osmeter.derive.tabulate import Tables
from osmeter.params import format_params, includes
from tests.support.report_bundles import make_bundle
from tests.support.report_rows import CORE_HZ, invented_rows


def invented_run(folder, scale=lambda row: 1, *, seed=1, core_hz=CORE_HZ, **shape):
    """A bundle with 0.5% of noise, each of whose rows is `scale(row)` times the usual figure."""
    bundle, noise = Bundle(make_bundle(folder, **shape)), random.Random(seed)
    usual = {(metric, format_params(params)): value for metric, params, value in invented_rows()}
    values = {}
    for each in bundle.rounds:
        each.value = usual[each.key[1:]] * scale(each) * noise.lognormvariate(0, 0.005)
        values.setdefault(each.key, []).append(each.value)
    for row in (row for row in bundle.summary if row.key in values):
        row.value, row.low, row.high, row.mean, row.sd = summarise(values[row.key])
        row.cycles = row.cycles and row.value * core_hz / 1e9
    write_tables(folder, Tables(bundle.summary, bundle.rounds, bundle.checks))
    write_sums(folder)
    return folder


@contextmanager
def resealed(folder):
    """Yields the bundle to be changed, and then writes it with sums that match."""
    bundle = Bundle(folder)
    tables = Tables(bundle.summary, bundle.rounds, bundle.checks)
    yield bundle
    write_manifest(folder, bundle.manifest)
    write_tables(folder, tables)
    write_sums(folder)


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """The output, whatever its lines and columns."""
        return " ".join(self.out.split())

    def row(self, metric, **params):
        rows = self.json["rows"]
        (row,) = (r for r in rows if r["metric"] == metric and includes(r["params"], params))
        return row


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["osmeter", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            dispatch()
        return Done(ending.value.code, *capsys.readouterr())

    return call
