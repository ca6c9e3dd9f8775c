"""The verdict on a history, from which its exit status and every view follow.

Green means judged, and fine. What could not be judged is neither green nor an alert.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from osmeter.errors import Finding, Unjudged
from osmeter.history.judging import History, HostHistory
from osmeter.history.messages import track_title, when
from osmeter.history.tracker import LASTING_NIGHTS
from osmeter.history.trend import Trend
from osmeter.report.document import Tone
from osmeter.report.wording import count, sentence, some

_TOO_FEW = "Too few nights to judge"
_SAME_NIGHT = timedelta(hours=12)


@dataclass(frozen=True)
class Policy:
    strict: bool = False
    allow_learning: bool = False
    max_age_days: int | None = None

    def fails_strict(self, trend: Trend) -> bool:
        doubtful = trend.state in ("invalid", "missing") or bool(trend.last.disturbance)
        return self.strict and doubtful


class Problem(NamedTuple):
    """Something that could not be judged."""

    headline: str
    text: str
    exit_status: int = Unjudged.exit_status


class Verdict(NamedTuple):
    exit_status: int
    headline: str
    tone: Tone
    problems: list[Problem]


def _still_run(history: History) -> list[HostHistory]:
    """The configurations that are still being run: neither replaced, nor a trial of the past."""
    latest = {track.configuration.host: track for track in reversed(history.current)}

    def is_still_run(track: HostHistory) -> bool:
        last, newest = track.nights[-1].started, latest[track.configuration.host]
        if len(track.nights) < LASTING_NIGHTS:
            present = history.present
            return track is newest and present is not None and abs(present - last) <= _SAME_NIGHT
        # Two that take turns on a host have each run since the other's last night but one.
        return track is newest or (len(newest.nights) > 1 and last > newest.nights[-2].started)

    return [*filter(is_still_run, history.current)]


def _row_problems(track: HostHistory, place: str, policy: Policy) -> Iterator[Problem]:
    if failed := [trend.label for trend in track.trends if trend.last.state == "broken"]:
        yield Problem("The last run broke", f"{place}: these rows failed: {some(failed)}.")
    if lapsed := [
        trend.label for trend in track.trends if trend.is_long_unjudged and not trend.alert
    ]:
        yield Problem(
            f"{count(len(lapsed), 'row')} could not be judged",
            f"{place}: {some(lapsed)} had no verdict for {LASTING_NIGHTS} nights or more. "
            "Fix the cause, or accept it with `osmeter history --accept ROW --reason TEXT`.",
        )
    if failed or lapsed or any(trend.last.is_judged for trend in track.trends):
        return
    if all(trend.last.state != "learning" for trend in track.trends):
        yield Problem("Nothing could be judged", f"{place}: no headline row has a valid figure.")
    elif not policy.allow_learning:
        yield Problem(
            _TOO_FEW,
            f"{place}: judging starts on the third night. If there were earlier ones, their folder "
            "is missing or the configuration has changed. For a new job, add --allow-learning.",
        )


def _problems(track: HostHistory, policy: Policy) -> Iterator[Problem]:
    night = track.nights[-1]
    place = f"{track_title(track)}, {when(night)}"
    if night.broken:
        yield Problem("The last run broke", f"{place}: {sentence(night.broken)}")
    else:
        yield from _row_problems(track, place, policy)
    if len(track.misdated) >= LASTING_NIGHTS:
        yield Problem(
            "Some nights are dated in the future",
            f"{track_title(track)}: {len(track.misdated):,} nights are dated in the future, "
            f"from {track.misdated[0].bundle} on. Correct the clock, and move the bundles whose "
            "dates are wrong into a subfolder.",
        )
    age_days = (datetime.now(timezone.utc) - night.started) / timedelta(days=1)
    if policy.max_age_days is not None and age_days > policy.max_age_days:
        yield Problem(
            "The last night is too old",
            f"{place}: this last night is {age_days:,.1f} days old, more than --max-age. "
            "Check that the nightly job still runs.",
        )


def _finding(history: History, policy: Policy) -> str:
    if history.alerts:
        return f"{count(len(history.alerts), 'row')} got worse"
    if history.damaged_newest:
        return "The newest bundle is damaged"
    refused = sum(policy.fails_strict(trend) for track in history.current for trend in track.trends)
    return f"--strict fails {count(refused, 'row')}" if refused else ""


def _passed(history: History) -> tuple[str, Tone]:
    if history.trends("warning"):
        return "No confirmed regression, but a bad night", "warning"
    if not any(trend.last.is_judged for track in history.current for trend in track.trends):
        return _TOO_FEW, "muted"
    if history.trends("missing", "invalid", "learning", "broken"):
        return "No regression found, but not every row could be judged", "warning"
    return "No regression", "good"


def decide(history: History, policy: Policy, problems: Sequence[Problem] = ()) -> Verdict:
    """`problems` are the caller's own, and come before all else."""
    found = [*problems, *(p for track in _still_run(history) for p in _problems(track, policy))]
    if not problems and (finding := _finding(history, policy)):
        return Verdict(Finding.exit_status, finding, "bad", found)
    if found:
        return Verdict(found[0].exit_status, found[0].headline, "bad", found)
    return Verdict(0, *_passed(history), found)
