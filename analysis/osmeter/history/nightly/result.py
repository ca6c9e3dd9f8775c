"""Tonight's run, judged against the nights before it."""

from dataclasses import dataclass, field
from pathlib import Path

from osmeter.errors import BadInput, BrokenRun, OsmeterError
from osmeter.history.accepted import Acceptance, read_accepted
from osmeter.history.folder import ACCEPTED_FILE, Folder, read_folder
from osmeter.history.gate import Policy, Problem, Verdict, decide
from osmeter.history.judging import History, judge


@dataclass
class NightlyResult:
    history: History  # its tracks are those that tonight's bundle is part of
    policy: Policy
    problems: list[Problem] = field(default_factory=list)  # with the run or the judging, not a row

    def add_problem(self, exit_status: int, text: str) -> None:
        broke = exit_status == BrokenRun.exit_status
        headline = "The run broke" if broke else "The night could not be judged as asked"
        self.problems.append(Problem(headline, text, exit_status))

    @property
    def verdict(self) -> Verdict:
        return decide(self.history, self.policy, self.problems)


def _acceptances(tonight: NightlyResult, folder: Folder, path: Path | None) -> list[Acceptance]:
    """A mistake in the file costs neither the night's figures nor their publication."""
    try:
        if path and not path.exists():
            raise BadInput(f"{path} does not exist.")
        return read_accepted(path or folder.path / ACCEPTED_FILE, folder.nights)
    except (OsmeterError, OSError) as error:
        text = f"{error} Until that is fixed, accepted changes show as alerts."
        tonight.add_problem(BadInput.exit_status, text)
        return []


def judge_tonight(tonight: NightlyResult, bundle: Path, accepted: Path | None) -> None:
    folder = read_folder(bundle.parent)
    if any(night.bundle == bundle.name for night in folder.nights):
        tonight.history = judge(folder, _acceptances(tonight, folder, accepted), bundle.name)
        return
    tonight.history = History(folder)
    why = " ".join(entry.reason for entry in folder.left_out if entry.name == bundle.name)
    tonight.add_problem(BrokenRun.exit_status, f"Tonight's bundle cannot be used. {why}")
