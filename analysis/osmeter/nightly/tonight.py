"""Tonight's run, judged against the nights before it."""

from dataclasses import dataclass, field
from pathlib import Path

from osmeter.errors import BadInput, BrokenRun, Finding, OsmeterError
from osmeter.history import verdict
from osmeter.history.accepted import Acceptance, read_accepted
from osmeter.history.folder import ACCEPTED_FILE, Folder, read_folder
from osmeter.history.judging import History, judge
from osmeter.report.document import Banner, Block, Paragraph


@dataclass
class Tonight:
    history: History  # its current tracks are those that tonight's bundle is part of
    exit_status: int = 0
    problems: list[str] = field(default_factory=list)  # with the run or the judging, not a row

    def add_problem(self, exit_status: int, text: str) -> None:
        self.exit_status = self.exit_status or exit_status
        self.problems.append(text)

    def opening(self) -> list[Block]:
        if not self.problems:
            return [verdict.banner(self.history)]
        broke = self.exit_status == BrokenRun.exit_status
        headline = "The run broke" if broke else "The night could not be judged as asked"
        first, *others = self.problems
        return [Banner(headline, first, "bad"), *(Paragraph(text, tone="bad") for text in others)]


def unjudged(results: Path, exit_status: int, problem: str) -> Tonight:
    return Tonight(History(Folder(results), []), exit_status, [problem])


def _acceptances(tonight: Tonight, path: Path | None) -> list[Acceptance]:
    """A mistake in the file costs neither the night's figures nor their publication."""
    folder = tonight.history.folder
    try:
        if path and not path.exists():
            raise BadInput(f"{path} does not exist.")
        return read_accepted(path or folder.path / ACCEPTED_FILE, folder.nights)
    except (OsmeterError, OSError) as error:
        text = f"{error} Until that is mended, accepted changes show as alerts."
        tonight.add_problem(BadInput.exit_status, text)
        return []


def judge_tonight(tonight: Tonight, bundle: Path, accepted: Path | None, strict: bool) -> None:
    folder = read_folder(bundle.parent)
    ours = [night for night in folder.nights if night.bundle == bundle.name]
    tonight.history = History(folder, [])
    if not ours:
        why = " ".join(entry.reason for entry in folder.left_out if entry.name == bundle.name)
        tonight.add_problem(BrokenRun.exit_status, f"Tonight's bundle cannot be used. {why}")
        return
    # A bundle dated later, by a wrong clock or from another runner, must not pass for tonight's.
    folder.nights = [night for night in folder.nights if night not in ours] + ours
    history = tonight.history = judge(folder, _acceptances(tonight, accepted))
    history.tracks = [track for track in history.tracks if track.nights[-1] in ours]
    if history.alerts or (strict and history.trends("invalid", "missing")):
        tonight.exit_status = tonight.exit_status or Finding.exit_status
