"""Reads an A/B run's raw files: each side's output, and the proof of which side was in force."""

import re
from dataclasses import asdict, dataclass, field
from typing import Literal

import msgspec

from osmeter.bundle.limits import read_limited
from osmeter.bundle.manifest import AB, SIDE, Side
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow
from osmeter.bundle.writing import host_folder_name
from osmeter.derive.figure import Check
from osmeter.derive.raw import RawFile, UnusableOutput, parse_raw_file
from osmeter.derive.tabulate import Tables

IN_FORCE = "ab.in_force"
_VISIT = re.compile(rb'^(?=\{"type":"visit",)', re.MULTILINE)


class Visit(msgspec.Struct):
    experiment: str
    side: Side
    in_force: bool | None  # whether B was; None if neither side was
    state: dict[str, str | float | None] | None = None  # left out while it stays the same


@dataclass
class Visits:
    records: list[Visit] = field(default_factory=list)
    outputs: dict[tuple[str, Side], list[RawFile]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


def block_file_name(number: int) -> str:
    return f"ab.pass{number}.jsonl"


def read_visits(bundle: Bundle, ab: AB, host: str) -> Visits:
    visits, folder = Visits(), bundle.folder / "raw" / host_folder_name(host)
    for name in map(block_file_name, range(1, ab.blocks + 1)):
        content = read_limited(folder / name) if (folder / name).exists() else b""
        parts = [part.partition(b"\n") for part in _VISIT.split(content) if part]
        try:
            block = [(msgspec.json.decode(a, type=Visit), parse_raw_file(b)) for a, _, b in parts]
        except (UnusableOutput, ValueError, msgspec.DecodeError, RecursionError) as error:
            visits.faults.append(f"{name} cannot be used: {error}")
            continue
        for visit, output in block:
            visits.records.append(visit)
            visits.outputs.setdefault((visit.experiment, visit.side), []).append(output)
    return visits


def proof(ab: AB, visits: list[Visit], experiment: str) -> Check:
    """That B was in force in each of the experiment's B rounds, and in none of its A rounds."""
    own = [visit for visit in visits if visit.experiment == experiment]
    unseen = ab.kind in ("wrap", "nothing") and all(visit.in_force is False for visit in visits)
    changes = ab.kind != "nothing" and not unseen
    right = sum(visit.in_force == (changes and visit.side == "B") for visit in own)
    verdict: Literal["pass", "fail", "inconclusive"] = "pass"
    if right < len(own):
        wrong = len(own) - right
        verdict, note = "fail", f"the wrong side was in force in {wrong} of {len(own)} rounds"
    elif ab.kind == "wrap" and unseen:
        verdict, note = "inconclusive", "the wrapper ran, but changed nothing that can be seen"
    else:
        note = _differences(visits) if changes else "nothing differs between the sides"
    return Check(
        kind="evidence", against=IN_FORCE, verdict=verdict, ours=len(own), theirs=right, note=note
    )


def add_side(tables: Tables, own: Tables, side: Side, check: Check) -> None:
    """Appends one side's rows of one experiment, with the proof."""
    for row in (row for row in own.summary if row.rounds):
        own.checks.append(CheckRow(row.host, row.metric, row.params, **asdict(check)))
        if check.verdict == "fail":
            row.status, row.note = "suspect", "; ".join(filter(None, (check.note, row.note)))
    for each in (*own.summary, *own.rounds, *own.checks):
        each.params = each.params | {SIDE: side}
    tables.summary += own.summary
    tables.rounds += own.rounds
    tables.checks += own.checks


def _differences(visits: list[Visit]) -> str:
    a, b = (next((v.state for v in visits if v.side == s and v.state), {}) for s in "AB")
    return "; ".join(
        # A number is an id or a hash, which tells a reader nothing.
        f"{key} is {' '.join(old.split())} in A and {' '.join(new.split())} in B"
        if isinstance(old := a.get(key), str) and isinstance(new := b.get(key), str)
        else f"{key} differs"
        for key in a | b
        if a.get(key) != b.get(key)
    )
