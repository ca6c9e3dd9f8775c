"""The verdict on a history, from which its exit status and every view follow.

Green means judged, and fine. What could not be judged is neither green nor an alert.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from osmeter.errors import Finding, Unjudged
from osmeter.history.judging import History, Track
from osmeter.history.tracker import LASTING_NIGHTS
from osmeter.history.trend import Trend
from osmeter.history.wording import track_title, when
from osmeter.report.document import Tone
from osmeter.report.wording import count, sentence, some

_TOO_FEW = "Too few nights to judge"
_SAME_NIGHT = timedelta(hours=12)


@dataclass(frozen=True)
class Policy:
    strict: bool = False
    allow_learning: bool = False
    max_age_days: int | None = None

    def refuses(self, trend: Trend) -> bool:
        doubtful = trend.state in ("invalid", "missing") or bool(trend.last.disturbance)
        return self.strict and doubtful


class Gap(NamedTuple):
    """Something that could not be judged."""

    headline: str
    text: str
    exit_status: int = Unjudged.exit_status


class Verdict(NamedTuple):
    exit_status: int
    headline: str
    tone: Tone
    gaps: list[Gap]


def _watched(history: History) -> list[Track]:
    """The configurations that are still being run: neither replaced, nor a trial of the past."""
    latest = {track.configuration.host: track for track in reversed(history.current)}

    def is_watched(track: Track) -> bool:
        last, newest = track.nights[-1].started, latest[track.configuration.host]
        if len(track.nights) < LASTING_NIGHTS:
            present = history.present
            return track is newest and present is not None and abs(present - last) <= _SAME_NIGHT
        # Two that take turns on a host have each run since the other's last night but one.
        return track is newest or (len(newest.nights) > 1 and last > newest.nights[-2].started)

    return [*filter(is_watched, history.current)]


def _row_gaps(track: Track, place: str, policy: Policy) -> Iterator[Gap]:
    if failed := [trend.label for trend in track.trends if trend.last.state == "broken"]:
        yield Gap("The last run broke", f"{place}: these rows failed: {some(failed)}.")
    if lapsed := [trend.label for trend in track.trends if trend.has_lapsed and not trend.alert]:
        yield Gap(
            f"{count(len(lapsed), 'row')} could not be judged",
            f"{place}: {some(lapsed)} had no verdict for {LASTING_NIGHTS} nights or more. "
            "Mend the cause, or waive it with `osmeter history --accept ROW --reason TEXT`.",
        )
    if failed or lapsed or any(trend.last.is_judged for trend in track.trends):
        return
    if all(trend.last.state != "learning" for trend in track.trends):
        yield Gap("Nothing could be judged", f"{place}: no headline row has a valid figure.")
    elif not policy.allow_learning:
        yield Gap(
            _TOO_FEW,
            f"{place}: judging starts on the third night. If there were earlier ones, their folder "
            "is lost or the configuration has changed. In a new job, --allow-learning passes this.",
        )


def _gaps(track: Track, policy: Policy) -> Iterator[Gap]:
    night = track.nights[-1]
    place = f"{track_title(track)}, {when(night)}"
    if night.broken:
        yield Gap("The last run broke", f"{place}: {sentence(night.broken)}")
    else:
        yield from _row_gaps(track, place, policy)
    if len(track.misdated) >= LASTING_NIGHTS:
        yield Gap(
            "The order of the nights is in doubt",
            f"{track_title(track)}: {len(track.misdated):,} nights are dated after the present, "
            f"from {track.misdated[0].bundle} on. Set the clock right, and move the bundles whose "
            "dates are wrong into a subfolder.",
        )
    age_days = (datetime.now(timezone.utc) - night.started) / timedelta(days=1)
    if policy.max_age_days is not None and age_days > policy.max_age_days:
        text = f"{place}: this last night is {age_days:,.1f} days old, beyond --max-age."
        yield Gap("The nights have stopped", text)


def _finding(history: History, policy: Policy) -> str:
    if history.alerts:
        return f"{count(len(history.alerts), 'row')} got worse"
    if history.damaged_newest:
        return "The newest bundle is damaged"
    refused = sum(policy.refuses(trend) for track in history.current for trend in track.trends)
    return f"--strict refuses {count(refused, 'row')}" if refused else ""


def _passed(history: History) -> tuple[str, Tone]:
    if history.trends("warning"):
        return "No confirmed regression, but a bad night", "warning"
    if not any(trend.last.is_judged for track in history.current for trend in track.trends):
        return _TOO_FEW, "muted"
    if history.trends("missing", "invalid", "learning", "broken"):
        return "No regression found, but not every row could be judged", "warning"
    return "No regression", "good"


def decide(history: History, policy: Policy, problems: Sequence[Gap] = ()) -> Verdict:
    """`problems` are the caller's own, and come before all else."""
    gaps = [*problems, *(gap for track in _watched(history) for gap in _gaps(track, policy))]
    if not problems and (finding := _finding(history, policy)):
        return Verdict(Finding.exit_status, finding, "bad", gaps)
    if gaps:
        return Verdict(gaps[0].exit_status, gaps[0].headline, "bad", gaps)
    return Verdict(0, *_passed(history), gaps)
