"""Real output of the binary and its tools, kept so that tests of the analysis meet no noise.

To make recordings again, on an idle machine: OSMETER_RECORD=1 .venv/bin/pytest -m recording [PATH]
"""

import atexit
import functools
import inspect
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from tests.support.bench import ROOT, Result

MOST_BYTES = 64 * 1024


def recording(measure):
    """Makes a live test of a function that takes fixtures and returns what `bench.run` did.

    The test fails once the output has another shape than recordings/FUNCTION.jsonl.
    `FUNCTION.replay()` gives other tests a fresh Result from that file.
    """
    path = Path(inspect.getfile(measure)).with_name("recordings") / f"{measure.__name__}.jsonl"

    @functools.wraps(measure)
    def has_the_recorded_shape(**fixtures):
        live = measure(**fixtures)
        if os.environ.get("OSMETER_RECORD"):
            save(live, path)
        assert_same_shape(live, load(path))

    has_the_recorded_shape.__test__ = True
    has_the_recorded_shape.replay = lambda: load(path)
    return pytest.mark.recording(has_the_recorded_shape)


def known_answer(*recordings):
    """Runs a test of `result` on each recording, and under `slow` live, for an idle machine."""

    def decorate(check):
        @pytest.mark.parametrize(
            "source", ["recorded", pytest.param("live", marks=pytest.mark.slow)]
        )
        @pytest.mark.parametrize("run", recordings)
        def test(request, run, source):
            if source == "recorded":
                check(run.replay())
            else:
                fixtures = inspect.signature(run).parameters
                check(run.__wrapped__(**{name: request.getfixturevalue(name) for name in fixtures}))

        return test

    return decorate


def save(result, path):
    run = {key: getattr(result, key) for key in ("experiment", "series", "status")}
    known, blank = map(msgspec.to_builtins, (result.machine, Machine(host="")))
    run["machine"] = {key: value for key, value in known.items() if value != blank[key]}
    run["outputs"] = {file.name: file.read_text() for file in sorted(result.out.iterdir())}
    text = b"".join(msgspec.json.encode(line) + b"\n" for line in (run, *result.records)).decode()
    system = os.uname()
    for own, neutral in (
        (result.out.parent, "/bench"),
        (ROOT, "/osmeter"),
        (system.version, "#1"),
        (system.release, "6.1.0"),
        (system.nodename, "test"),
    ):
        text = re.sub(rf"(?<![\w-]){re.escape(str(own))}(?![\w-])", neutral, text)
    assert len(text) <= MOST_BYTES, f"{path.name} is too large: record fewer series or rounds"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


def load(path):
    assert path.exists(), f"{path} is missing. {__doc__.splitlines()[-1]}"
    run, *records = map(json.loads, path.read_text().splitlines())
    out = Path(tempfile.mkdtemp(prefix="osmeter-replay-"))
    atexit.register(shutil.rmtree, out)
    for name, text in run.pop("outputs").items():
        (out / name).write_text(text)
    run["machine"] = msgspec.convert(run["machine"], Machine)
    return Result(**run, out=out, records=records)


def shape(value):
    """Names and kinds, without the values."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {shape(value[key])}" for key in sorted(value)) + "}"
    return "text" if isinstance(value, str) else "number"


def assert_same_shape(live, recorded):
    ours, kept = ({f"{r['type']} {shape(r)}" for r in run.records} for run in (live, recorded))
    for record in live.records:
        if record["type"] == "skipped" and f"skipped {shape(record)}" not in kept:
            pytest.skip(record["reason"])
    assert ours == kept, f"the output has changed. {__doc__.splitlines()[-1]}"
