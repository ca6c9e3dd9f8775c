"""What all the parts share: this machine, a scratch folder, and the bundles at hand."""

import sys
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from osmeter.bundle.machine import Machine
from osmeter.bundle.opening import Bundle
from osmeter.catalog.spec import PROFILES
from osmeter.locations import project_root
from tools.peers.outcome import Unmeasurable
from tools.peers.programs import Finished, run

OSMETER = Path(sys.executable).with_name("osmeter")
BINARY = project_root() / "build" / "osmeter-bench"
_RUN_LIMIT_S = 2 * 3600


class FinishedRun(NamedTuple):
    bundle: Bundle
    process: Finished


def say(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


@dataclass
class Workspace:
    scratch: Path  # on the disk that a run on this machine measures
    turns: int
    lmbench: Path | None = None
    bundles: dict[str, Bundle] = field(default_factory=dict)  # of whole runs, by profile

    def lmbench_program(self, name: str) -> Path:
        if self.lmbench is None:
            raise Unmeasurable("it needs lmbench: set LMBENCH to the folder of its programs")
        return self.lmbench / name

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(self, profile: str, *options: object, inventory: Path | None = None) -> FinishedRun:
        """`osmeter run`, on this machine unless there is an inventory."""
        out = self.new_folder()
        where = "-i", inventory or project_root() / "inventory", "--out", out
        process = run(OSMETER, "run", "--profile", profile, *where, *options, limit_s=_RUN_LIMIT_S)
        return FinishedRun(Bundle((out / "latest").resolve()), process)

    @cached_property
    def shortest_run(self) -> FinishedRun:
        """The shortest run that there is."""
        return self.run("smoke", "--only", "clock")

    @property
    def machine(self) -> Machine:
        (machine,) = self.shortest_run.bundle.machines.values()
        return machine

    def cpu(self, index: int) -> list[int]:
        """A measuring CPU, counted as the binary counts them."""
        cpus = self.machine.measuring_cpus
        return [cpus[index % len(cpus)]]

    def largest_bundle(self) -> Bundle:
        for profile in reversed(PROFILES):
            if profile in self.bundles:
                return self.bundles[profile]
        raise Unmeasurable("it needs a bundle: add the part quick, or name one in BUNDLES")
