"""Sorts a folder's nights by configuration, and judges every headline row of each."""

import itertools
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from osmeter.catalog.discovery import headlines
from osmeter.compare.differences import Difference, differences
from osmeter.history.accepted import Acceptance
from osmeter.history.folder import Folder
from osmeter.history.nights import Configuration, Night
from osmeter.history.trend import Trend, follow
from osmeter.params import format_params

RETIRED_AFTER = timedelta(days=14)


@dataclass
class Track:
    """The nights of one host in one configuration."""

    configuration: Configuration
    nights: list[Night]
    trends: list[Trend]
    acceptances: list[Acceptance]
    current: bool = True  # only then do its alerts count

    def machine_changes(self) -> list[tuple[Night, list[Difference]]]:
        # The measured clock is a row of its own, and on a shared machine moves every night.
        setups = [(n, n.setup._replace(core_hz=None)) for n in self.nights if not n.broken]
        found = (
            (night, differences(before, after))
            for (_, before), (night, after) in itertools.pairwise(setups)
        )
        return [(night, changes) for night, changes in found if changes]


@dataclass
class History:
    folder: Folder
    tracks: list[Track]  # the one with the newest night first

    @property
    def current(self) -> list[Track]:
        return [track for track in self.tracks if track.current]

    def trends(self, *states: str) -> list[tuple[Track, Trend]]:
        """The current ones that are in one of these states."""
        return [(t, trend) for t in self.current for trend in t.trends if trend.state in states]

    @property
    def alerts(self) -> list[tuple[Track, Trend]]:
        return self.trends("regression", "drift")


def _by_configuration(nights: list[Night]) -> dict[Configuration, list[Night]]:
    groups: dict[Configuration, list[Night]] = {}
    last_tuned: dict[Configuration, bool] = {}
    for night in nights:
        tuned = night.configuration.tuned
        rest = night.configuration._replace(tuned=None)
        last_tuned[rest] = last_tuned.get(rest, False) if tuned is None else tuned
        groups.setdefault(rest._replace(tuned=last_tuned[rest]), []).append(night)
    return groups


def _track(
    configuration: Configuration, nights: list[Night], acceptances: list[Acceptance]
) -> Track:
    order = {(h.metric, format_params(h.params)): at for at, h in enumerate(headlines())}
    examples = {name: row for night in nights for name, row in night.rows.items()}
    names = sorted(examples, key=lambda name: (order.get(name, len(order)), name))
    host = configuration.host
    trends = [
        follow(examples[name], nights, [a for a in acceptances if a.covers(host, name)])
        for name in names
    ]
    return Track(configuration, nights, trends, [a for a in acceptances if a.host in (None, host)])


def judge(folder: Folder, acceptances: list[Acceptance]) -> History:
    if not folder.nights:
        return History(folder, [])
    newest = folder.nights[-1].started
    # An entry for a day still to come must not hide what happens before it.
    today = max(newest, datetime.now(timezone.utc)).date()
    due = [acceptance for acceptance in acceptances if acceptance.moment.date() <= today]
    tracks = [_track(*group, due) for group in _by_configuration(folder.nights).items()]
    for track in tracks:
        track.current = newest - track.nights[-1].started <= RETIRED_AFTER
    tracks.sort(key=lambda track: (newest - track.nights[-1].started, track.configuration.host))
    return History(folder, tracks)
