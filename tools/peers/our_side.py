"""Our side of a comparison: an experiment with the series of `quick`, and its own derived rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series, plan_text
from osmeter.derive.measured import Measured, Series
from osmeter.derive.raw import RawFile, parse_raw_file
from osmeter.derive.tabulate import Tables
from osmeter.params import Params, includes
from tools.peers.outcome import Unmeasurable
from tools.peers.programs import run
from tools.peers.workspace import BINARY, Workspace


@dataclass
class OurSide:
    workspace: Workspace
    experiment: str
    wanted: Sequence[Params] = ({},)  # only the series that have all the params of one of these
    _raw_files: list[RawFile] = field(default_factory=list)
    _rounds: int = 0

    @property
    def planned(self) -> list[Params]:
        """Without the cross-checks, which add time but do not change a figure."""
        planned = fit_series(self.experiment, "quick", self.workspace.machine)
        return [s for s in planned if "tool" not in s and s.get("path") != "remote"]

    @property
    def series(self) -> list[Params]:
        if series := [s for s in self.planned if any(includes(s, each) for each in self.wanted)]:
            return series
        raise Unmeasurable(f"the quick profile has no such series of {self.experiment}")

    def run_turn(self, turn: int, rounds: int) -> float:
        """Returns the seconds taken. Turn 0 is a trial, and does not count."""
        settings: Params = {
            "experiment": self.experiment,
            "pass": turn,
            "first_round": self._rounds + 1,
            "rounds": rounds,
            "cpus": ",".join(map(str, self.workspace.machine.measuring_cpus)),
            "data_dir": str(self.workspace.scratch),
        }
        self._rounds += rounds
        plan = self.workspace.scratch / "plan"
        plan.write_text(plan_text(settings, self.series))
        done = run(BINARY, "plan", plan)
        if turn:
            self._raw_files.append(parse_raw_file(done.output.encode()))
        return done.elapsed_s

    def row(self, metric: str, params: Params) -> tuple[SummaryRow, list[list[float]]]:
        """The row over all turns, and its rounds in each. A suspect figure wins nothing."""
        series = [Series(each) for each in self.series]
        measured = Measured(specs()[self.experiment], self.workspace.machine, None, series)
        measured.add(self._raw_files, self.workspace.scratch)
        tables = Tables()
        tables.add(measured)
        row = next((r for r in tables.summary if (r.metric, r.params) == (metric, params)), None)
        if row is None:
            raise Unmeasurable(f"the quick profile has no such row of {metric}")
        if row.status != "ok":
            raise Unmeasurable(f"our row is {row.status}: {row.note}")
        rounds = [each for each in tables.rounds if each.key == row.key]
        turns = [
            [r.value for r in rounds if r.pass_number == p.pass_number] for p in self._raw_files
        ]
        if not all(values and min(values) > 0 for values in turns):
            raise Unmeasurable("some of our turns gave no figure above zero")
        return row, turns
