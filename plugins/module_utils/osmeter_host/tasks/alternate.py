"""osmeter_alternate: one block of `osmeter ab`. A visit is one experiment's round on one side.

The raw file has a `visit` record in front of each visit's output.
"""

from __future__ import annotations

import base64
import json
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

from .. import processes
from ..host import HostError
from ..lock import lease
from ..settings.ab import Change, Refused, State
from . import Result, Task
from .change import open_change
from .measure import run_benchmark

_RECORD = b'{"type":'
_SHARES_WHILE_SHORT = 8  # of the time, for an experiment with too few pairs for an interval


def main(
    task: Task,
    request: dict[str, Any],
    change: dict[str, str],
    step: dict[str, Any],
    plans: dict[str, str],
    settings: list[str],
) -> Result:
    lease.renew(task.host, task.session, step["lease_s"])
    opened = open_change(task, request, **change)
    # Whoever stops the run's processes cannot see this one, so it watches one that they can.
    with processes.start(
        task.session.folder, ["cat"], subprocess.DEVNULL, stdin=subprocess.PIPE
    ) as watched:
        block = Block(task, opened, step, settings, watched)
        try:
            opened.begin(block.context_of(block.run([], [])[0][0]))
            block.measure(plans)
        except Refused as refusal:
            return {"refused": f"{refusal}."}
        finally:
            opened.end()
    content = base64.b64encode(b"".join(block.lines)).decode()
    return {"changed": True, "files": [(step["file_name"], content)]}


class Block:
    def __init__(
        self,
        task: Task,
        change: Change,
        step: dict[str, Any],
        settings: list[str],
        watched: subprocess.Popen[bytes],
    ) -> None:
        self.session, self.change, self.step, self.watched = task.session, change, step, watched
        self.settings = [*settings, f"pass={step['number']}"]
        self.lines: list[bytes] = []
        self.rounds: Counter[tuple[str, str]] = Counter()
        self.states: dict[str, State] = {}

    def measure(self, plans: dict[str, str]) -> None:
        """A pair at a time, to the experiment that has had the least time, and to each once."""
        for experiment, plan in plans.items():
            Path(self.session.folder, f"{experiment}.plan").write_text(plan)
        order, spent_s = self.step["order"], dict.fromkeys(plans, 0.0)

        def had(experiment: str) -> float:
            is_short = self.rounds[experiment, "A"] < self.step["fewest_pairs"]
            return spent_s[experiment] / (_SHARES_WHILE_SHORT if is_short else 1)

        stop = time.monotonic() + float(self.step["seconds"])
        while spent_s and (time.monotonic() < stop or 0 in spent_s.values()):
            experiment, began = min(spent_s, key=had), time.monotonic()
            done = self.rounds[experiment, "A"] + self.rounds[experiment, "B"]
            useful = [self.visit(experiment, side) for side in order[done : done + 2]]
            spent_s[experiment] += time.monotonic() - began
            if done + 2 >= len(order) or not all(useful):
                del spent_s[experiment]

    def visit(self, experiment: str, side: str) -> bool:
        """Returns whether it gave a sample."""
        if self.watched.poll() is not None:
            raise HostError("The run was stopped.")
        self.rounds[experiment, side] += 1
        settings = [*self.settings, f"first_round={self.rounds[experiment, side]}"]
        arguments = ["plan", f"{self.session.folder}/{experiment}.plan"]
        arguments += [word for setting in settings for word in ("--set", setting)]
        wrapper = self.change.enter(side)
        lines, ending = self.run(wrapper, arguments)
        kinds = [line[len(_RECORD) :].split(b'"')[1] for line in lines]
        if kinds[:1] != [b"context"] or kinds[-1] != b"end" or kinds.count(b"end") > 1:
            if not wrapper or side in self.states or self.step["number"] > 1:
                raise HostError(f"{experiment}, side {side}: {ending}")
            if lines:
                raise Refused(
                    f"The benchmark does not run once, to its end, under --wrap: {ending}"
                )
            raise Refused(
                f"--wrap did not run the benchmark ({ending}). It must run the command that is "
                "put after it, and pass on its output"
            )
        in_force, state = self.change.observe(self.context_of(lines[0]))
        record: State = {"type": "visit", "experiment": experiment, "side": side}
        record["in_force"] = in_force
        if state != self.states.get(side):
            record["state"] = self.states[side] = state
        self.lines += [json.dumps(record, separators=(",", ":")).encode() + b"\n", *lines[1:]]
        return b"sample" in kinds

    def run(self, wrapper: list[str], arguments: list[str]) -> tuple[list[bytes], str]:
        """The records among what it prints, and how it ended."""
        command = [*wrapper, self.session.program, "context", *arguments]
        mark = Path(self.session.folder, "visit")
        status, output, ending = run_benchmark(command, mark, "", self.step["limit_s"])
        if status and not arguments:
            raise HostError(ending)
        records = (line.partition(_RECORD)[2] for line in output.splitlines(keepends=True))
        lines = [_RECORD + rest for rest in records if rest.startswith(b'"')]
        return lines, ending.replace("the benchmark", "it").rstrip(".")

    @staticmethod
    def context_of(line: bytes) -> State:
        return dict(json.loads(line.decode(errors="replace")))
