"""One side of a comparison, from a bundle or from someone's table, held wholly in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from osmeter.bundle.limits import MAX_ROUNDS
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.rows import DISTURBED, Status, SummaryRow
from osmeter.bundle.sums import describe_damage
from osmeter.catalog.user_experiments import adopt
from osmeter.compare.differences import Setup, setup_of
from osmeter.compare.interval import Passes
from osmeter.errors import BadInput, unknown_choice
from osmeter.params import Params, format_params, includes
from osmeter.readings import Reading
from osmeter.report.wording import labelled
from osmeter.units import Unit

Key = tuple[str, str]


@dataclass(frozen=True)
class Entry:
    """One side's row. A table's has no passes."""

    metric: str
    params: Params
    unit: Unit
    value: float | None
    low: float | None = None
    high: float | None = None
    cycles: float | None = None
    passes: Passes = ()
    status: Status = "ok"
    note: str = ""
    disturbance: str = ""
    row: SummaryRow | None = None  # a bundle's
    runs: Sequence["Entry"] = ()  # those that it pools

    @property
    def each_run(self) -> Sequence["Entry"]:
        return self.runs or [self]

    @property
    def key(self) -> Key:
        return self.metric, format_params(self.params)


@dataclass(frozen=True)
class Side:
    name: str
    entries: dict[Key, Entry]
    host: str = ""
    hosts: list[str] = field(default_factory=list)  # all that the file holds
    core_hz: float | None = None
    setup: Setup | None = None  # a bundle's
    reading: Reading | None = None  # a table's
    damage: str = ""
    label: str = ""
    runs: Sequence["Side"] = ()  # those that it pools; `setup` is then the newest one's
    varying: frozenset[str] = frozenset()  # the facts in which they differ
    notes: Sequence[str] = ()  # on how they were chosen

    @property
    def each_run(self) -> Sequence["Side"]:
        return self.runs or [self]

    @property
    def title(self) -> str:
        return labelled(self.name, self.label)

    @property
    def started(self) -> str:
        return self.setup.manifest.started if self.setup else ""

    def entry(self, metric: str, params: Params) -> Entry | None:
        return self.entries.get((metric, format_params(params)))

    def sweep_like(self, entry: Entry, key: str) -> list[Entry]:
        """The longest series along `key` that has all else that `entry` says."""
        said = {name: value for name, value in entry.params.items() if name != key}
        series: dict[str, list[Entry]] = {}
        for own in self.entries.values():
            numbered = own.metric == entry.metric and isinstance(own.params.get(key), int)
            if numbered and includes(own.params, said):
                series.setdefault(format_params(own.params | {key: 0}), []).append(own)
        return max(series.values(), key=len, default=[])


def is_bundle(path: Path) -> bool:
    """A folder or a gzip file. Anything else is read as a table."""
    if not path.exists():
        raise BadInput(f"{path} does not exist. Name a bundle, or a table of results.")
    if not path.is_file():  # a pipe can be read only once
        return path.is_dir()
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def load_side(
    path: Path, host: str | None = None, clock_hz: float | None = None, prefer: str = ""
) -> Side:
    """Without `host`, `prefer` is taken if the file has it, or else its first host."""
    if not is_bundle(path):
        return _table_side(path, host, clock_hz, prefer)
    with open_bundle(path) as bundle:
        return bundle_side(bundle, name_of(path), host, prefer)


def name_of(path: Path) -> str:
    """`results/latest` is named for the run that it links to."""
    return path.resolve().name if path.is_dir() else path.name


def _chosen(hosts: Sequence[str], host: str | None, prefer: str, name: str) -> str:
    if host is None:
        return prefer if prefer in hosts else next(iter(hosts), "")
    if not any(hosts):
        raise BadInput(f"{name} names no hosts, so '{host}' cannot be chosen in it.")
    if host not in hosts:
        raise unknown_choice(f"measured host of {name},", host, hosts)
    return host


def bundle_side(bundle: Bundle, name: str, host: str | None = None, prefer: str = "") -> Side:
    bundle.refuse_ab()
    adopt(bundle.manifest)
    hosts = list(bundle.manifest.clients)
    host = _chosen(hosts, host, prefer, name)
    passes: dict[Key, dict[int, list[float]]] = {}
    for each in bundle.rounds:
        if each.host == host:
            passes.setdefault(each.key[1:], {}).setdefault(each.pass_number, []).append(each.value)
    entries = {}
    for row in (row for row in bundle.summary if row.host == host):
        note, _, disturbance = row.note.partition(DISTURBED)
        figures = row.value, row.low, row.high, row.cycles
        own = list(passes.get(row.key[1:], {}).values())
        if sum(map(len, own)) > MAX_ROUNDS:
            raise BadInput(f"{name} has a row with more than the limit of {MAX_ROUNDS} rounds.")
        entries[row.key[1:]] = Entry(
            row.metric,
            row.params,
            row.unit,
            *figures,
            own,
            row.status,
            note.rstrip("; "),
            disturbance,
            row,
        )
    setup = setup_of(bundle, host)
    damage, label = describe_damage(bundle.folder), bundle.manifest.label or ""
    return Side(name, entries, host, hosts, setup.core_hz, setup, damage=damage, label=label)


def _table_side(path: Path, host: str | None, clock_hz: float | None, prefer: str) -> Side:
    from osmeter.tables.reading import read_table, stated_clock

    reading = read_table(path, clock_hz)
    hosts = list(dict.fromkeys(figure.host for figure in reading.rows))
    host = _chosen(hosts, host, prefer, path.name)
    reading.rows = [figure for figure in reading.rows if figure.host == host]
    core_hz = clock_hz or stated_clock(reading)
    entries = (
        Entry(
            *(figure.metric, figure.params, figure.unit, figure.value, figure.low, figure.high),
            cycles=figure.value * core_hz / 1e9 if core_hz and figure.unit == "ns" else None,
        )
        for figure in reading.rows
    )
    return Side(path.name, {e.key: e for e in entries}, host, hosts, core_hz, reading=reading)
