"""Reads a notes file for a bundle. A mistake is reported with its line and a suggestion."""

from dataclasses import replace
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.catalog.discovery import headlines, metric_of, specs
from osmeter.errors import BadInput
from osmeter.params import parse_params, row_name
from osmeter.report.document import Block
from osmeter.report.labels import Labels
from osmeter.report.notes.entries import Entry, read_yaml
from osmeter.report.notes.model import (
    AREAS,
    GENERAL_METHOD,
    HARDWARE,
    OPTIONAL,
    PROSE,
    Contribution,
    HostNotes,
    Notes,
    Stated,
    UserPrediction,
)
from osmeter.report.notes.prose import Prose
from osmeter.report.notes.quantities import read_quantity

_TOP = (
    *("title", "authors", "contributions", "hours", "hardware", "predictions", "methods"),
    *("discussion", "leave_out", "references", "hosts"),
)
_TOP_ALIASES = {"author": "authors", "method": "methods", "omit": "leave_out"}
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
            own = row_name(measured.metric, measured.params)
            titled = labels.with_params(measured)
            # Earlier reports had the block's size in a title.
            earlier = titled.replace("per block", "per 4 KiB block")
            for name in (labels.label(measured), titled, earlier, own):
                names.setdefault(name, own)
    return names


def _prediction(entry: Entry, unit: str, prose: Prose) -> UserPrediction:
    parts = {"total": entry}
    if not entry.is_text:
        parts = entry.fields(_PARTS, "part of a prediction", "hardware: 100 cycles", _PART_ALIASES)
    reason = prose.line(parts.pop("reason")) if "reason" in parts else ()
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


def _predictions(
    parent: Entry, names: dict[str, str], prose: Prose
) -> dict[tuple[str, str], UserPrediction]:
    predictions = {}
    seen: dict[str, Entry] = {}
    choices = "Name a row as the report does, or as 'METRIC PARAMS' from summary.csv."
    for entry in parent.entries("System call: 150 ns"):
        row = entry.choose(names, "operation", choices)
        name, _, params = row.partition(" ")
        metric = metric_of(name, parse_params(params))
        prediction = _prediction(entry, metric.unit if metric else "ns", prose)
        if prediction != UserPrediction():
            if row in seen:
                raise entry.repeats(seen[row])
            seen[row], predictions[name, params] = entry, prediction
    return predictions


def _host_notes(fields: dict[str, Entry], names: dict[str, str], prose: Prose) -> HostNotes:
    return HostNotes(
        _hardware(fields["hardware"]) if "hardware" in fields else {},
        _predictions(fields["predictions"], names, prose) if "predictions" in fields else {},
    )


def _hosts(top: dict[str, Entry], bundle: Bundle, prose: Prose) -> dict[str, HostNotes]:
    """What the top of the file says holds for every measured host, unless `hosts` overrides it."""
    names, clients = _row_names(bundle), bundle.manifest.clients
    hosts = dict.fromkeys(clients, _host_notes(top, names, prose))
    known = dict.fromkeys([*clients, *filter(None, clients.values())])
    own = top["hosts"].fields(known, "host", "NAME: ...") if "hosts" in top else {}
    for host, entry in own.items():
        fields = entry.fields(("hardware", "predictions"), "part of a host", "hardware: ...")
        shared, notes = hosts.get(host, HostNotes()), _host_notes(fields, names, prose)
        hosts[host] = HostNotes(
            shared.hardware | notes.hardware, shared.predictions | notes.predictions
        )
    return hosts


def _sections(
    parent: Entry | None, others: tuple[str, ...], bundle: Bundle, prose: Prose
) -> dict[str, list[Block]]:
    """Text with no name over it is the last of `others`."""
    if parent is None:
        return {}
    if parent.is_text:
        return {others[-1]: prose.blocks(parent)}
    titles = {spec.title: name for name, spec in specs().items()}
    fields = parent.fields([*others, *specs()], "section", "syscall: Our words.", titles)
    prose.warnings += [
        f"{entry.place}: this run has no {name}, so that text is not in the report."
        for name, entry in fields.items()
        if name not in (*others, *bundle.manifest.parameters.experiments)
    ]
    return {name: prose.blocks(entry) for name, entry in fields.items()}


def _left_out(parent: Entry) -> frozenset[str]:
    names = {name: name for name in (*OPTIONAL, *AREAS, *specs())}
    choices = f"Valid choices: {', '.join(names)}."
    names |= {spec.title: name for name, spec in specs().items()}
    names |= {title: area for area, title in AREAS.items()}
    chosen = {
        replace(item, name=text.strip()).choose(names, "section", choices)
        for item in parent.items()
        for text in ([item.text()] if item.text() in names else item.text().split(","))
    }
    return frozenset(chosen | {name for name, spec in specs().items() if spec.section in chosen})


def _hours(entry: Entry) -> float:
    if (hours := _quantity(entry, "hours").value) <= 0:
        raise entry.error("hours must be above zero.")
    return hours


def _contribution(entry: Entry, prose: Prose) -> Contribution:
    parts = {"work": entry}
    if not entry.is_text:
        parts = entry.fields(("work", "hours"), "part of a contribution", "hours: 12")
    work = prose.line(parts["work"]) if "work" in parts else ()
    return Contribution(work, _hours(parts["hours"]) if "hours" in parts else None)


def _notes(root: Entry, bundle: Bundle) -> Notes:
    if root.is_empty:
        return Notes()
    top = root.fields(_TOP, "part of the notes", "title: Our report", _TOP_ALIASES)
    cited = top["references"].entries("KEY: Author. Title. Year.") if "references" in top else []
    people = top["contributions"].entries("NAME: What they did") if "contributions" in top else []
    prose = Prose([entry.name for entry in cited])
    return Notes(
        title=top["title"].text() if "title" in top else "",
        authors=top["authors"].texts() if "authors" in top else [],
        contributions={entry.name: _contribution(entry, prose) for entry in people},
        hours=_hours(top["hours"]) if "hours" in top else None,
        discussion=_sections(top.get("discussion"), (*AREAS, *PROSE), bundle, prose),
        methods=_sections(top.get("methods"), (GENERAL_METHOD,), bundle, prose),
        left_out=_left_out(top["leave_out"]) if "leave_out" in top else frozenset(),
        references={entry.name: prose.line(entry) for entry in cited},
        hosts=_hosts(top, bundle, prose),
        pointers=prose.pointers,
        warnings=prose.warnings,
    )


def read_notes(path: Path, bundle: Bundle) -> Notes:
    return read_yaml(path, lambda root: _notes(root, bundle))
