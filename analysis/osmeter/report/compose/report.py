"""The whole report, in reading order. A paper and an audit are two orders of the same parts."""

from dataclasses import replace

from osmeter.report.compose.experiment import experiment_section, other_section
from osmeter.report.compose.introduction import contributions, introduction_section
from osmeter.report.compose.machines import machine_blocks
from osmeter.report.compose.prose import led, own_section
from osmeter.report.compose.provenance import provenance_section
from osmeter.report.compose.references import references_section
from osmeter.report.compose.summary import summary_section
from osmeter.report.compose.verdict import verdict_section
from osmeter.report.data import ReportData
from osmeter.report.document import Document, Section, Table
from osmeter.report.notes.model import AREAS, GENERAL_METHOD
from osmeter.report.results import Results


def _machine(data: ReportData, results: Results, paper: bool) -> Section:
    blocks = machine_blocks(results, data.manifest, paper, "tuning" not in data.notes.left_out)
    folded = [block for block in blocks if paper and isinstance(block, Table) and block.folded]
    shown = [block for block in blocks if block not in folded]
    return Section(results.machine.host, f"machine{results.suffix}", shown, details=[*folded])


def _machines(data: ReportData, paper: bool) -> Section:
    discussion = data.notes.discussion.get("machine", [])
    each = [_machine(data, results, paper) for results in data.hosts]
    if len(each) != 1:
        return Section("Machines", "machine", discussion, each)
    title = "Machines" if data.hosts[0].server else "Machine"
    return replace(each[0], title=title, blocks=[*discussion, *each[0].blocks])


def _body(data: ReportData, paper: bool) -> list[Section]:
    sections = [_machines(data, paper)]
    for area, title in AREAS.items():
        own = (each for each in data.experiments if each.spec.section == area)
        each = [experiment_section(data, experiment, paper) for experiment in own]
        sections.append(Section(title, area, data.notes.discussion.get(area, []), each))
    return [*sections, other_section(data, paper)]


def _paper(data: ReportData) -> list[Section]:
    notes, about = data.notes, provenance_section(data.manifest)
    introduction = introduction_section(data)
    return [
        Section("", "abstract", led(notes.discussion.get("abstract", []), "Abstract.")),
        replace(introduction, details=introduction.details + about.blocks),
        *_body(data, paper=True),
        summary_section(data, paper=True),
        own_section(notes, "conclusion"),
        references_section(data),
    ]


def _audit(data: ReportData) -> list[Section]:
    notes, introduction = data.notes, own_section(data.notes, "introduction")
    method = led(notes.methods.get(GENERAL_METHOD, []), "Method.")
    return [
        verdict_section(data),
        summary_section(data, paper=False),
        own_section(notes, "abstract"),
        replace(introduction, blocks=[*introduction.blocks, *method, *contributions(notes)]),
        *_body(data, paper=False),
        own_section(notes, "conclusion"),
        provenance_section(data.manifest),
        references_section(data),
    ]


def _subtitle(data: ReportData) -> str:
    hosts, manifest = data.hosts, data.manifest
    parts = [f"{len(hosts)} measured hosts"]
    if len(hosts) == 1:
        machine, server = hosts[0].machine, hosts[0].server
        parts = [machine.host + (f" with {server.host}" if server else "")]
        parts += filter(None, (machine.cpu.model, machine.release()))
    parts += [f"profile {manifest.profile}", manifest.started[:10]]
    return " · ".join(filter(None, (manifest.label, *parts)))


def compose(data: ReportData, paper: bool) -> Document:
    notes = data.notes
    sections = [
        section
        for section in (_paper(data) if paper else _audit(data))
        if section.blocks or section.sections
        if section.anchor not in notes.left_out or not section.title
    ]
    title = notes.title or "Operating system and hardware costs"
    return Document(title, _subtitle(data), sections, notes.authors)
