"""Pairs the rows of two sides, and gathers all that is to be said about them."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from osmeter.catalog.discovery import headline_of, headlines, spec_of
from osmeter.compare.differences import Difference, clocks_differ, differences, sysctls_not_compared
from osmeter.compare.rows import VERDICTS, RowComparison, Verdict, compare_row
from osmeter.compare.sides import Entry, Side
from osmeter.params import format_params, includes
from osmeter.report.disturbances import causes
from osmeter.report.wording import count


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    rows: list[RowComparison]  # headline rows first
    differences: list[Difference]
    within: float | None = None  # the margin that the user set

    @property
    def sides(self) -> dict[str, Side]:
        return {"A": self.a, "B": self.b}

    @property
    def clocks_differ(self) -> bool:
        return clocks_differ(self.a.core_hz, self.b.core_hz)

    @property
    def is_pooled(self) -> bool:
        return bool(self.a.runs or self.b.runs)

    @property
    def title(self) -> str:
        return f"{self.b.title} against {self.a.title}"

    def not_compared(self) -> list[str]:
        a, b = self.a.setup, self.b.setup
        return list(sysctls_not_compared(a, b)) if a and b else []

    def counts(self, headline: bool) -> dict[Verdict, int]:
        found = Counter(row.verdict for row in self.rows if row.headline == headline)
        return {verdict: found[verdict] for verdict in VERDICTS}

    def disturbed(self, row: RowComparison) -> dict[str, str]:
        """What disturbed the row, by the letter of each side on which something did."""
        entries = (
            (letter, side.entry(row.metric, row.params)) for letter, side in self.sides.items()
        )
        return {letter: e.disturbance for letter, e in entries if e and e.disturbance}

    def notes(self) -> list[str]:
        notes = [note for letter, side in self.sides.items() for note in _notes(letter, side)]
        for letter, side in self.sides.items():
            entries = (side.entry(row.metric, row.params) for row in self.rows)
            notes += [
                f"{letter} was disturbed while it measured {count(len(rows), 'row')}: {text}."
                for text, rows in causes(entry.row for entry in entries if entry and entry.row)
            ]
        unmet = (row for row in self.rows if None in (row.a, row.b) and "size" in row.params)
        if (self.a.reading or self.b.reading) and any(unmet):
            notes.append("A size that one side lacks has no ratio, but `--html` draws both sweeps.")
        return [*notes, *_pooling_notes(self.a, self.b)]

    def as_json(self) -> dict[str, Any]:
        unused = [
            {"side": letter, **msgspec.to_builtins(row)}
            for letter, side in self.sides.items()
            for row in (side.reading.unused if side.reading else [])
        ]
        return {
            "rows": [msgspec.to_builtins(r) | {"disturbed": self.disturbed(r)} for r in self.rows],
            "unused": unused,
            "differences": msgspec.to_builtins(self.differences),
            "not_compared": self.not_compared(),
            "within": self.within,
            "notes": self.notes(),
            "counts": {"headline": self.counts(True), "other": self.counts(False)},
            **{letter.lower(): _about(side) for letter, side in self.sides.items()},
        }


def compare(
    a: Side, b: Side, experiments: Collection[str] = (), within: float | None = None
) -> Comparison:
    """With `experiments`, only their rows."""
    found = differences(a.setup, b.setup) if a.setup and b.setup else []
    found = [difference for difference in found if difference.what not in a.varying | b.varying]
    rows = [compare_row(a, b, *pair, within) for pair in _pairs(a, b)]
    if experiments:
        owners = (spec_of(row.metric, row.params) for row in rows)
        rows = [
            r for r, spec in zip(rows, owners, strict=True) if spec and spec.name in experiments
        ]
    for row in rows:
        if row.verdict == "differs":
            row.explained_by = [d.what for d in found if d.could_explain(row.metric, row.params)]
    order = {(h.metric, format_params(h.params)): place for place, h in enumerate(headlines())}
    rows.sort(key=lambda row: order.get((row.metric, format_params(row.params)), len(order)))
    return Comparison(a, b, rows, found, within)


def _pairs(a: Side, b: Side) -> Iterator[tuple[Entry | None, Entry | None]]:
    """Against a bundle, a table is asked only about its own rows."""
    if a.reading and b.setup:
        yield from ((entry, _counterpart(entry, b)) for entry in a.entries.values())
    elif b.reading and a.setup:
        yield from ((_counterpart(entry, a), entry) for entry in b.entries.values())
    else:
        yield from ((a.entries.get(key), b.entries.get(key)) for key in a.entries | b.entries)


def _counterpart(entry: Entry, side: Side) -> Entry | None:
    """A table may leave parameters unsaid: the one row, headline or longest sweep that fits."""
    if entry.key in side.entries:
        return side.entries[entry.key]
    alike = (e for e in side.entries.values() if e.metric == entry.metric)
    fitting = [e for e in alike if includes(e.params, entry.params)]
    headline = [e for e in fitting if headline_of(e.metric, e.params)]
    if not headline and "size" in entry.params:
        sweep = side.sweep_like(entry, "size")
        return next((e for e in sweep if e.params["size"] == entry.params["size"]), None)
    fitting = headline or fitting
    return fitting[0] if len(fitting) == 1 else None


def _notes(letter: str, side: Side) -> Iterator[str]:
    if len(side.hosts) > 1:
        hosts, flag = ", ".join(side.hosts), f"--host-{letter.lower()}"
        yield f"{letter} is {side.host}, of the hosts {hosts}; `compare {flag}` picks another."
    yield from (f"{letter}: {note}." for note in side.notes)
    if side.damage:
        yield f"{letter} cannot be trusted. {side.damage}"
    if side.reading:
        yield from (f"{letter}: {note}" for note in side.reading.notes)
        yield from (f"{letter}, {assumed}." for assumed in side.reading.assumptions())
    if side.setup and side.setup.manifest.profile == "smoke":
        yield f"{letter} is a smoke run, which is too brief to judge by."
    if side.setup and not side.setup.manifest.complete:
        yield f"{letter} is incomplete: {'; '.join(side.setup.manifest.problems)}"


def _pooling_notes(a: Side, b: Side) -> Iterator[str]:
    if not (a.setup and b.setup):
        return
    if 2 in (len(a.runs), len(b.runs)):
        yield "Two runs say little about their spread, so intervals are wide. Take three or more."
    early, late = sorted(sorted(run.started for run in side.each_run) for side in (a, b))
    if a.runs and b.runs and early[-1] < late[0]:
        yield (
            "All runs of one side came before those of the other, so a slow drift of the machine "
            "would pass for a difference. Take the sides by turns."
        )


def _about(side: Side) -> dict[str, object]:
    kind = side.reading.source if side.reading else "bundle"
    return {
        "name": side.name,
        "label": side.label or None,
        "kind": kind,
        "host": side.host or None,
        "core_hz": side.core_hz,
        "runs": [
            {"name": run.name, "label": run.label or None, "host": run.host, "started": run.started}
            for run in side.each_run
            if run.setup
        ],
    }
