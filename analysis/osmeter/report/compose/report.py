"""The whole report, in reading order."""

from osmeter.report.compose.experiment import experiment_section, unknown_section
from osmeter.report.compose.machines import machine_blocks
from osmeter.report.compose.prose import paragraphs
from osmeter.report.compose.provenance import provenance_section
from osmeter.report.compose.summary import AREAS, summary_section
from osmeter.report.compose.verdict import verdict_section
from osmeter.report.data import ReportData
from osmeter.report.document import Document, Section
from osmeter.report.notes.model import Notes


def _prose(notes: Notes, name: str) -> list[Section]:
    blocks = paragraphs(notes.discussion.get(name, ""))
    return [Section(name.capitalize(), name, blocks)] if blocks else []


def _machines(data: ReportData) -> Section:
    hosts, notes = data.hosts, data.notes
    discussion = paragraphs(notes.discussion.get("machine", ""))
    blocks = [machine_blocks(results, data.manifest) for results in hosts]
    if len(hosts) == 1:
        title = "Machines" if hosts[0].server else "Machine"
        return Section(title, "machine", [*discussion, *blocks[0]])
    each = [
        Section(r.machine.host, f"machine{r.suffix}", own)
        for r, own in zip(hosts, blocks, strict=True)
    ]
    return Section("Machines", "machine", discussion, each)


def _areas(data: ReportData) -> list[Section]:
    sections = []
    for area, title in AREAS.items():
        own = [experiment_section(data, e) for e in data.experiments if e.spec.section == area]
        sections += [Section(title, area, sections=own)] if own else []
    return sections


def _subtitle(data: ReportData) -> str:
    hosts, manifest = data.hosts, data.manifest
    parts = [f"{len(hosts)} measured hosts"]
    if len(hosts) == 1:
        machine, server = hosts[0].machine, hosts[0].server
        parts = [machine.host + (f" with {server.host}" if server else "")]
        parts += filter(None, (machine.cpu.model, machine.kernel and f"Linux {machine.kernel}"))
    parts += [f"profile {manifest.profile}", manifest.started[:10]]
    return " · ".join(filter(None, (manifest.label, *parts)))


def compose(data: ReportData) -> Document:
    notes = data.notes
    sections = [
        verdict_section(data),
        summary_section(data),
        *_prose(notes, "introduction"),
        _machines(data),
        *_areas(data),
        *unknown_section(data.hosts),
        *_prose(notes, "conclusion"),
        provenance_section(data.manifest),
    ]
    title = notes.title or "Operating system and hardware costs"
    filled = [section for section in sections if section.blocks or section.sections]
    return Document(title, _subtitle(data), filled, notes.authors)
