"""The file of accepted changes, which people edit and `--accept` adds to."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from osmeter.bundle.writing import write_atomically
from osmeter.catalog.discovery import headline_of, headlines, spec_of
from osmeter.decoding import decode
from osmeter.errors import BadInput
from osmeter.history.nights import Night, RowName, format_time, parse_time
from osmeter.params import format_params, parse_params
from osmeter.report.notes.entries import Entry, load

_FIELDS = ("night", "rows", "host", "reason")
_ALIASES = {"date": "night", "since": "night", "row": "rows", "metric": "rows", "note": "reason"}
_EXAMPLE = "- night: 2026-03-14"
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_STAMP = re.compile(r"(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z.*")
_HEADER = "# Known changes, for `osmeter history`. Without rows or host, an entry covers all.\n"
_ROW_CHOICES = "Name a row as `osmeter history` does, a metric, an experiment, or all."


@dataclass(frozen=True)
class Acceptance:
    moment: datetime  # the level of the last night up to then becomes the usual one
    rows: frozenset[RowName] | None = None  # None is all
    host: str | None = None
    reason: str = ""

    def covers(self, host: str, row: RowName) -> bool:
        return self.host in (None, host) and (self.rows is None or row in self.rows)


def row_label(row: RowName) -> str:
    headline = headline_of(row[0], parse_params(row[1]))
    return headline.label if headline else " ".join(row).strip()


class RowNames:
    """Each way to name one headline row or several."""

    def __init__(self, nights: Iterable[Night]) -> None:
        rows = {(h.metric, format_params(h.params)) for h in headlines()}
        rows.update(name for night in nights for name in night.rows)
        self._rows: dict[str, set[RowName]] = {"all": rows}
        for row in sorted(rows):
            spec = spec_of(row[0], parse_params(row[1]))
            for name in (row_label(row), " ".join(row).strip(), row[0], spec and spec.name):
                self._rows.setdefault(name or row[0], set()).add(row)

    def find(self, entry: Entry) -> set[RowName]:
        """The rows that the entry's name means."""
        return self._rows[entry.choose({name: name for name in self._rows}, "row", _ROW_CHOICES)]


def _moment(entry: Entry, nights: list[Night]) -> datetime:
    text = entry.text()
    if named := next((night for night in nights if night.bundle == text.rstrip("/")), None):
        return named.started
    try:
        if date := _DATE.fullmatch(text):
            start = parse_time("{}-{:0>2}-{:0>2}".format(*date.groups()))
            return start + timedelta(days=1, seconds=-1)
        if stamp := _STAMP.fullmatch(text):
            return parse_time("{}-{}-{}T{}:{}:{}".format(*stamp.groups()))
        if _DATE.match(text):
            return parse_time(text.removesuffix(" UTC"))
    except (ValueError, OverflowError):
        pass
    raise entry.error(
        f"'{text[:80]}' is not a night. Write year-month-day, as in 2026-03-14, or a bundle's name."
    )


def _refuse_blanks(item: Entry) -> None:
    """A field left blank by mistake would accept every row, or every host."""
    for key, value in item.node.value if item.node else []:
        entry = Entry(item.path, key.value, key.start_mark.line + 1, value)
        if entry.is_empty and entry.name.casefold() in ("rows", "row", "metric", "host"):
            raise entry.error(f"{entry.name} is empty. Fill it in, or remove it to mean all.")


def _acceptance(item: Entry, nights: list[Night], names: RowNames) -> Acceptance:
    fields = item.fields(_FIELDS, "field", _EXAMPLE, _ALIASES)
    if "night" not in fields:
        raise item.error(f"this change has no night. Begin it like '{_EXAMPLE}'.")
    _refuse_blanks(item)
    rows = host = None
    if given := fields.get("rows"):
        named = (Entry(given.path, text, given.line, None) for text in given.texts())
        rows = frozenset(row for entry in named for row in names.find(entry))
    if given := fields.get("host"):
        hosts = {night.setup.machine.host: night.setup.machine.host for night in nights}
        choices = f"The bundles have: {', '.join(hosts)}."
        host = Entry(given.path, given.text(), given.line, None).choose(hosts, "host", choices)
    reason = fields["reason"].text() if "reason" in fields else ""
    return Acceptance(_moment(fields["night"], nights), rows, host, reason)


def _items(root: Entry) -> list[Entry]:
    if root.is_empty:
        return []
    if not isinstance(root.node, yaml.SequenceNode):
        return [Entry(root.path, "A change", root.line, root.node)]
    items = (Entry(root.path, "A change", n.start_mark.line + 1, n) for n in root.node.value)
    return [item for item in items if not item.is_empty]


def read_accepted(path: Path, nights: list[Night]) -> list[Acceptance]:
    """Oldest first. No file means that nothing is accepted."""
    if not path.exists():
        return []
    names = RowNames(nights)
    found = [_acceptance(item, nights, names) for item in _items(load(path))]
    return sorted(found, key=lambda acceptance: acceptance.moment)


def add_accepted(path: Path, acceptances: list[Acceptance]) -> None:
    """Appends, so that the user's comments and layout stay."""
    entries = [
        {
            "night": format_time(acceptance.moment),
            "host": acceptance.host,
            "rows": sorted(map(row_label, acceptance.rows)) if acceptance.rows else "all",
            "reason": acceptance.reason,
        }
        for acceptance in acceptances
    ]
    added = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, width=1000)
    text, indent, count = _HEADER, 0, 0
    if path.exists():
        root, text = load(path), decode(path.read_bytes())
        count = len(root.node.value) if isinstance(root.node, yaml.SequenceNode) else 0
        indent = root.node.start_mark.column if root.node and count else 0
    text = (text.rstrip("\n") + "\n").lstrip("\n") + textwrap.indent(added, " " * indent)
    try:
        fits = len(yaml.load(text, Loader=yaml.BaseLoader)) == count + len(entries)
    except yaml.YAMLError:
        fits = False
    if not fits:
        raise BadInput(
            f"{path} is not a list with a dash before each change, so it is left as it is. "
            f"Make it one, or add this by hand:\n{added}"
        )
    write_atomically(path.resolve(), text.encode())
