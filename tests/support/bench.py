"""Runs one experiment with the real binary and derives its rows, without Ansible."""

import json
import os
import subprocess
import sys
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from osmeter.bundle.machine import Cache, Machine
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series, plan_text
from osmeter.derive.measured import Measured, Series
from osmeter.derive.raw import RawFile, parse_raw_file
from osmeter.derive.tabulate import Tables
from osmeter.params import includes

ROOT = Path(__file__).resolve().parents[2]


@cache
def built_binary():
    subprocess.run([sys.executable, "-m", "osmeter", "build"], cwd=ROOT, check=True)
    return ROOT / "build" / "osmeter-bench"


def plain_machine():
    return Machine(host="test", measuring_cpus=sorted(os.sched_getaffinity(0)))


def machine_with(*sizes, virtualization="none"):
    """With caches of these sizes."""
    machine = plain_machine()
    machine.virtualization = virtualization
    machine.cpu.caches = [
        Cache(level=level, kind="Unified", size_bytes=size) for level, size in enumerate(sizes, 1)
    ]
    return machine


@dataclass
class Result:
    """One run's output. Change `records` before asking for rows to spoil it."""

    experiment: str
    series: list
    machine: Machine
    out: Path
    status: int
    records: list
    server: Machine | None = None
    rounds_per_pass: int | None = None  # to treat the rounds as several passes
    audited: bool = False  # or else a busy machine would add notes and excuse failed cross-checks

    def samples(self, **params):
        wanted = (r for r in self.records if r["type"] == "sample")
        return [r["values"] for r in wanted if includes(r["series"], params)]

    def repeat(self, rounds=6):
        """Lets its one round stand for enough to give a cross-check its verdict."""
        first, *samples, last = (r for r in self.records if r["type"] not in ("clock", "load"))
        copies = (deepcopy(r) | {"round": n + 1} for n in range(rounds) for r in samples)
        self.records = [first, *copies, last]
        return self

    def _raw_files(self):
        raw_file = parse_raw_file("\n".join(map(json.dumps, self.records)).encode())
        if self.rounds_per_pass is None:
            return [raw_file]
        in_rounds = (record for record in raw_file.records if hasattr(record, "round"))
        return [RawFile(-(-r.round // self.rounds_per_pass), [r]) for r in in_rounds]

    def tables(self):
        series = [Series(params) for params in self.series]
        measured = Measured(specs()[self.experiment], self.machine, self.server, series)
        measured.add(self._raw_files(), self.out)
        if not self.audited:
            measured.audits.clear()
        tables = Tables()
        tables.add(measured)
        return tables

    def rows(self, metric=None, **params):
        rows = self.tables().summary
        return [r for r in rows if metric in (None, r.metric) and includes(r.params, params)]

    def row(self, metric, **params):
        (row,) = self.rows(metric, **params)
        return row

    def check(self, metric, against, **params):
        checks = (c for c in self.tables().checks if (c.metric, c.against) == (metric, against))
        (check,) = (c for c in checks if includes(c.params, params))
        return check

    def verdicts(self, against):
        return {check.verdict for check in self.tables().checks if check.against == against}


@dataclass
class Bench:
    binary: Path
    folder: Path
    launcher: str | None = None
    prefix: tuple = ()  # wraps every command

    def run(
        self, experiment, series="smoke", *, rounds=1, machine=None, prefix=(), env=(), **settings
    ):
        """`series` is a list of params, or a profile's name. `prefix` wraps the command."""
        machine = machine or plain_machine()
        if isinstance(series, str):
            series = fit_series(experiment, series, machine)
        out = self.folder / f"out{len(list(self.folder.glob('out*')))}"
        out.mkdir()
        (self.folder / "data").mkdir(exist_ok=True)
        settings = {"data_dir": self.folder / "data", "seed": 1, "deadline_s": 240, **settings}
        launcher = [self.launcher] if self.launcher else []
        done = subprocess.run(
            [*prefix, *self.prefix, *launcher, self.binary, "plan", "-", "--out", out],
            input=plan_text({"experiment": experiment, "rounds": rounds, **settings}, series),
            env={**os.environ, "OSMETER_LAUNCHER": self.launcher or "", **dict(env)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 3), done.stderr
        records = [json.loads(line) for line in done.stdout.splitlines()]
        return Result(experiment, series, machine, out, done.returncode, records)
