"""Runs osmeter and its playbooks against the two-VM bed, as a user would."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from lab.vm.layout import FOLDER, INVENTORY
from osmeter.bundle.opening import open_bundle

PROJECT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(sys.executable).parent


@dataclass
class Rehearsal:
    """One command. Its output and its bundle stay in build/lab/tests/NAME, to be looked into."""

    name: str

    @property
    def folder(self):
        return FOLDER / "tests" / self.name

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()

    @property
    def bundle_path(self):
        return self.folder / "results" / "latest"

    def bundle(self):
        return open_bundle(self.bundle_path)

    def run(self, program, *arguments, expected_status=0, **variables):
        self.folder.mkdir(parents=True, exist_ok=True)
        variables["osmeter_results_dir"] = str(self.folder / "results")
        command = [PROGRAMS / program, *arguments, "-i", INVENTORY, "-e", json.dumps(variables)]
        with (self.folder / "output.txt").open("w") as output:
            done = subprocess.run(
                command, cwd=PROJECT, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        assert done.returncode == expected_status, self.output[-4000:]
        return self


def new_rehearsal(name):
    rehearsal = Rehearsal(name)
    shutil.rmtree(rehearsal.folder, ignore_errors=True)
    return rehearsal


def matching(rows, metric, **params):
    """The rows of a metric that have these parameters; there must be some."""
    found = [row for row in rows if row.metric == metric and params.items() <= row.params.items()]
    assert found, f"no row of {metric} with {params}"
    return found


def assert_no_failure_and_figures_from(bundle, tools):
    assert bundle.manifest.complete
    assert [row for row in bundle.summary if row.status == "failed"] == []
    crosschecks = [check for check in bundle.checks if check.against in tools]
    assert [check for check in crosschecks if not check.theirs] == []
    assert {check.against for check in crosschecks} == tools
