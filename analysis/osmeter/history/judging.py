"""Sorts a folder's nights by configuration, and judges every headline row of each."""

import itertools
import re
from dataclasses import dataclass, field
from datetime import datetime, timezone

from osmeter.catalog.discovery import headlines
from osmeter.compare.differences import Difference, differences
from osmeter.history import timestamps
from osmeter.history.accepted import Acceptance
from osmeter.history.folder import Folder, LeftOut
from osmeter.history.nights import Configuration, Night
from osmeter.history.trend import Trend, build_trend
from osmeter.params import format_params

RETIRED_AFTER_NIGHTS = 14  # counted, not timed: one wrong date must not retire every other host
_STAMP = re.compile(r"\d{8}T\d{6}Z")


@dataclass
class HostHistory:
    """The nights of one host in one configuration."""

    configuration: Configuration
    nights: list[Night]
    trends: list[Trend]
    acceptances: list[Acceptance]
    current: bool  # only then do its alerts count
    misdated: list[Night]  # dated after the present, unlike its other nights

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
    tracks: list[HostHistory] = field(default_factory=list)  # the one with the newest night first
    present: datetime | None = None  # the start of the newest night whose date is trusted
    damaged_newest: list[LeftOut] = field(default_factory=list)

    @property
    def left_out(self) -> list[LeftOut]:
        misdated = {n.bundle for t in self.tracks for n in t.misdated if n not in t.nights}
        reason = "It is dated in the future. Check the runner's clock."
        return sorted([*self.folder.left_out, *(LeftOut(n, "misdated", reason) for n in misdated)])

    @property
    def current(self) -> list[HostHistory]:
        return [track for track in self.tracks if track.current]

    def trends(self, *states: str) -> list[tuple[HostHistory, Trend]]:
        """The current ones that are in one of these states."""
        return [(t, trend) for t in self.current for trend in t.trends if trend.state in states]

    @property
    def alerts(self) -> list[tuple[HostHistory, Trend]]:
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


def _trends(nights: list[Night], acceptances: list[Acceptance]) -> list[Trend]:
    order = {(h.metric, format_params(h.params)): at for at, h in enumerate(headlines())}
    examples = {name: row for night in nights for name, row in night.rows.items()}
    names = sorted(examples, key=lambda name: (order.get(name, len(order)), name))
    host, unsure = nights[0].configuration.host, timestamps.after_a_break(nights)
    return [
        build_trend(
            examples[name], nights, [a for a in acceptances if a.covers(host, name)], unsure
        )
        for name in names
    ]


def _named_after(entry: LeftOut, moment: datetime) -> bool:
    stamp = _STAMP.search(entry.name)
    return bool(stamp and stamp[0] > moment.strftime("%Y%m%dT%H%M%SZ"))


def judge(folder: Folder, acceptances: list[Acceptance], tonight: str | None = None) -> History:
    """`tonight` names a bundle that is the newest whatever its date. Only its hosts are judged."""
    if not folder.nights:
        return History(folder, damaged_newest=folder.damaged)
    now = datetime.now(timezone.utc)
    ours = [night for night in folder.nights if night.bundle == tonight]
    present = ours[0].started if ours else timestamps.newest_plausible(folder.nights, now)
    # A host whose clock runs ahead must not retire the others with days that are still to come.
    dates = {night.started.date() for night in folder.nights if night.started <= min(present, now)}
    # An entry for a day still to come must not hide what happens before it.
    due = [each for each in acceptances if each.moment.date() <= max(present, now).date()]
    tracks = []
    for configuration, group in _by_configuration(folder.nights).items():
        nights, misdated = timestamps.split_misdated(group, present)
        nights.sort(key=lambda night: night in ours)
        if ours and nights[-1] not in ours:
            continue
        current = sum(date > nights[-1].started.date() for date in dates) <= RETIRED_AFTER_NIGHTS
        own = [each for each in due if each.host in (None, configuration.host)]
        tracks.append(
            HostHistory(configuration, nights, _trends(nights, own), own, current, misdated)
        )

    def place(track: HostHistory) -> tuple[bool, float, str]:
        last = track.nights[-1].started
        return last > present and not track.misdated, -last.timestamp(), track.configuration.host

    damaged = [entry for entry in folder.damaged if not ours and _named_after(entry, present)]
    return History(folder, sorted(tracks, key=place), present, damaged)
