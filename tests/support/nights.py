"""Short invented histories of a few rows, in memory or as bundles."""

import dataclasses
import json
from pathlib import Path

import msgspec

from osmeter.cli.dispatch import dispatch
from osmeter.history.folder import Folder
from osmeter.history.judging import judge
from osmeter.history.nights import format_time
from tools.simulated_nights import Noise, simulate, write_night

SYSCALL = "syscall", "call=getppid;state=warm"
BANDWIDTH = "memory.bandwidth.peak", "op=read;threads=1"
CLOCK = "clock.rate", "clock=core"
PER_ARGUMENT = "call.per_arg", "opt=O2"
DISK = "file.read", "order=random;size=268435456;where=local"


def quiet(count, rows=(SYSCALL, BANDWIDTH), deviation=0.01, **options):
    nights = simulate(count, Noise(deviation), **options)
    return [dataclasses.replace(n, rows={name: n.rows[name] for name in rows}) for n in nights]


def scale(nights, factor, name=SYSCALL):
    for night in nights:
        night.rows[name].value *= factor


def stepped(before=16, after=2, factor=1.3, name=SYSCALL, **options):
    nights = quiet(before + after, **options)
    scale(nights[before:], factor, name)
    return nights


def mark(nights, status="ok", note="", name=SYSCALL):
    for night in nights:
        night.rows[name].status, night.rows[name].note = status, note


def break_run(night, problem="alpha: The SSH connection was lost."):
    night.setup.manifest.complete, night.setup.manifest.problems = False, [problem]
    return dataclasses.replace(night, broken=problem)


def redated(night, shift):
    """As a clock that is out by `shift` would have dated and named it."""
    started, host = night.started + shift, night.configuration.host
    manifest = msgspec.structs.replace(night.setup.manifest, started=format_time(started))
    setup, name = night.setup._replace(manifest=manifest), f"{started:%Y%m%dT%H%M%SZ}-{host}"
    return dataclasses.replace(night, started=started, setup=setup, bundle=name)


def judged(nights, acceptances=()):
    nights = sorted(nights, key=lambda night: night.started)
    return judge(Folder(Path("results"), nights), list(acceptances))


def trend_of(nights, name=SYSCALL, acceptances=()):
    return next(t for t in judged(nights, acceptances).tracks[0].trends if t.name == name)


def written(folder, nights):
    return [write_night(folder, night) for night in nights]


class Command:
    """`osmeter` in this process, which saves its start-up."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def __call__(self, *arguments):
        self._monkeypatch.setattr("sys.argv", ["osmeter", *map(str, arguments)])
        try:
            dispatch()
        except SystemExit as ending:
            self.status = ending.code
        self.out, self.err = self._capsys.readouterr()
        return self

    @property
    def json(self):
        return json.loads(self.out)
