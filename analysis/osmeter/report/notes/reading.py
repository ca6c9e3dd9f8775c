"""Reads a notes file for a bundle. A mistake is reported with its line and a suggestion."""

from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.catalog.discovery import headlines, metric_of, specs
from osmeter.errors import BadInput
from osmeter.params import parse_params, row_name
from osmeter.report.labels import Labels
from osmeter.report.notes.entries import Entry, load
from osmeter.report.notes.model import HARDWARE, PROSE, HostNotes, Notes, Stated, UserPrediction
from osmeter.report.notes.quantities import read_quantity

_TOP = ("title", "authors", "hardware", "predictions", "discussion", "hosts")
_PARTS = ("hardware", "software", "total", "reason")
_PART_ALIASES = {
    "base": "hardware",
    "base hardware": "hardware",
    "overhead": "software",
    "software overhead": "software",
    "prediction": "total",
}
# These may be typed with no unit, so a figure in another one would pass unseen.
_PLAUSIBLE = {"memory_speed": (50e6, 20e9), "disk_rpm": (1000, 30_000)}
_HARDWARE_ALIASES = {
    **{field.title: name for name, field in HARDWARE.items()},
    **{name.replace("memory", "ram"): name for name in HARDWARE if "memory" in name},
    "seek time": "disk_seek",
    "disk seek time": "disk_seek",
}


def _quantity(entry: Entry, dimension: str) -> Stated:
    text = entry.text()
    try:
        return read_quantity(text, dimension)
    except BadInput as error:
        raise entry.error(f"{entry.name}: {error}") from error


def _hardware(parent: Entry) -> dict[str, Stated]:
    figures = {}
    fields = parent.fields(HARDWARE, "hardware figure", "disk_seek: 8.5 ms", _HARDWARE_ALIASES)
    for name, entry in fields.items():
        field = HARDWARE[name]
        if field.dimension == "text":
            figures[name] = Stated(entry.text())
            continue
        figures[name] = figure = _quantity(entry, field.dimension)
        if figure.value <= 0 or figure.in_cycles:
            fault = "cannot be in cycles" if figure.in_cycles else "must be above zero"
            raise entry.error(f"{entry.name} {fault}. Write it like {field.example}.")
        least, most = _PLAUSIBLE.get(name, (0, figure.value))
        if not least <= figure.value <= most:
            raise entry.error(
                f"'{figure.text}' is not a plausible {entry.name}. Write it like {field.example}."
            )
    return figures


def _row_names(bundle: Bundle) -> dict[str, str]:
    """Each way to name a row, and its `METRIC PARAMS`. Headline rows need not have been run."""
    names = {row.label: row_name(row.metric, row.params) for row in headlines()}
    for row in headlines():
        for name in (*row.names, row_name(row.metric, row.params)):
            names.setdefault(name, row_name(row.metric, row.params))
    labels = Labels(specs())
    for measured in {row.key[1:]: row for row in bundle.summary}.values():
        if metric_of(measured.metric, measured.params):
            for name in (labels.label(measured), row_name(measured.metric, measured.params)):
                names.setdefault(name, row_name(measured.metric, measured.params))
    return names


def _prediction(entry: Entry, unit: str) -> UserPrediction:
    parts = {"total": entry}
    if not entry.is_text:
        parts = entry.fields(_PARTS, "part of a prediction", "hardware: 100 cycles", _PART_ALIASES)
    reason = parts.pop("reason").text() if "reason" in parts else ""
    if "total" in parts and len(parts) > 1:
        raise parts["total"].error("give hardware and software, or their total, but not both.")
    if reason and not parts:
        raise entry.error(f"'{entry.name}' has a reason but no figure. Add hardware or software.")
    figures = {name: _quantity(part, unit) for name, part in parts.items()}
    for name, figure in figures.items():
        # Only the overhead on a rate or a size takes something away.
        if figure.value < 0 and (name != "software" or unit == "ns"):
            raise parts[name].error(f"'{figure.text}' is below zero. Remove the minus sign.")
    hardware, software, total = map(figures.get, ("hardware", "software", "total"))
    limit = hardware.value if hardware else 0
    if software and unit in ("B", "B/s") and not -limit <= software.value <= 0:
        raise parts["software"].error(
            "on a rate or a size, software is the part of hardware that is lost. "
            "Give both, with a minus sign before the smaller, or give a total."
        )
    return UserPrediction(hardware, software, total, reason)


def _predictions(parent: Entry, names: dict[str, str]) -> dict[tuple[str, str], UserPrediction]:
    predictions = {}
    seen: dict[str, Entry] = {}
    choices = "Name a row as the report does, or as 'METRIC PARAMS' from summary.csv."
    for entry in parent.entries("System call: 150 ns"):
        row = entry.choose(names, "operation", choices)
        name, _, params = row.partition(" ")
        metric = metric_of(name, parse_params(params))
        prediction = _prediction(entry, metric.unit if metric else "ns")
        if prediction != UserPrediction():
            if row in seen:
                raise entry.repeats(seen[row])
            seen[row], predictions[name, params] = entry, prediction
    return predictions


def _host_notes(fields: dict[str, Entry], names: dict[str, str]) -> HostNotes:
    return HostNotes(
        _hardware(fields["hardware"]) if "hardware" in fields else {},
        _predictions(fields["predictions"], names) if "predictions" in fields else {},
    )


def _hosts(top: dict[str, Entry], bundle: Bundle) -> dict[str, HostNotes]:
    """What the top of the file says holds for every measured host, unless `hosts` overrides it."""
    names, clients = _row_names(bundle), bundle.manifest.clients
    hosts = dict.fromkeys(clients, _host_notes(top, names))
    known = dict.fromkeys([*clients, *filter(None, clients.values())])
    own = top["hosts"].fields(known, "host", "NAME: ...") if "hosts" in top else {}
    for host, entry in own.items():
        fields = entry.fields(("hardware", "predictions"), "part of a host", "hardware: ...")
        shared, notes = hosts.get(host, HostNotes()), _host_notes(fields, names)
        hosts[host] = HostNotes(
            shared.hardware | notes.hardware, shared.predictions | notes.predictions
        )
    return hosts


def _discussion(parent: Entry) -> dict[str, str]:
    if parent.is_text:
        return {"conclusion": parent.paragraphs()}
    titles = {spec.title: name for name, spec in specs().items()}
    fields = parent.fields([*PROSE, *specs()], "section", "syscall: Our words.", titles)
    return {name: entry.paragraphs() for name, entry in fields.items()}


def read_notes(path: Path, bundle: Bundle) -> Notes:
    root = load(path)
    if root.is_empty:
        return Notes()
    top = root.fields(_TOP, "part of the notes", "title: Our report", {"author": "authors"})
    return Notes(
        title=top["title"].text() if "title" in top else "",
        authors=top["authors"].texts() if "authors" in top else [],
        discussion=_discussion(top["discussion"]) if "discussion" in top else {},
        hosts=_hosts(top, bundle),
    )
