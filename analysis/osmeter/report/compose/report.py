"""The whole report, in reading order."""

from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import check_sums
from osmeter.catalog.discovery import specs
from osmeter.errors import OsmeterError
from osmeter.report.compose.experiment import experiment_section, unknown_section
from osmeter.report.compose.machines import machine_blocks
from osmeter.report.compose.prose import paragraphs
from osmeter.report.compose.provenance import provenance_section
from osmeter.report.compose.summary import AREAS, summary_section
from osmeter.report.compose.verdict import verdict_section
from osmeter.report.document import Document, Section
from osmeter.report.notes.model import Notes
from osmeter.report.results import Results, results_of


def damage_of(bundle: Bundle) -> str:
    """What is wrong with the bundle's sums; empty if nothing is."""
    try:
        check_sums(bundle.folder)
    except OsmeterError as error:
        return str(error).replace(f"{bundle.folder}/", "")
    return ""


def _prose(notes: Notes, name: str) -> list[Section]:
    blocks = paragraphs(notes.discussion.get(name, ""))
    return [Section(name.capitalize(), name, blocks)] if blocks else []


def _machines(bundle: Bundle, hosts: list[Results], notes: Notes) -> Section:
    discussion_blocks = paragraphs(notes.discussion.get("machine", ""))
    blocks = [machine_blocks(results, bundle.manifest) for results in hosts]
    if len(hosts) == 1:
        title = "Machines" if hosts[0].server else "Machine"
        return Section(title, "machine", [*discussion_blocks, *blocks[0]])
    each = [
        Section(r.machine.host, f"machine{r.suffix}", own)
        for r, own in zip(hosts, blocks, strict=True)
    ]
    return Section("Machines", "machine", discussion_blocks, each)


def _areas(bundle: Bundle, hosts: list[Results], notes: Notes) -> list[Section]:
    ran = {name for results in hosts for name in results.by_experiment}
    ran.update(bundle.manifest.parameters.experiments)
    sections = []
    for area, title in AREAS.items():
        experiments = [
            experiment_section(spec, bundle.manifest, hosts, notes.discussion.get(name, ""))
            for name, spec in specs().items()
            if spec.section == area and name in ran
        ]
        sections += [Section(title, area, sections=experiments)] if experiments else []
    return sections


def _subtitle(bundle: Bundle, hosts: list[Results]) -> str:
    parts = [f"{len(hosts)} measured hosts"]
    if len(hosts) == 1:
        machine, server = hosts[0].machine, hosts[0].server
        parts = [machine.host + (f" with {server.host}" if server else "")]
        parts += filter(None, (machine.cpu.model, machine.kernel and f"Linux {machine.kernel}"))
    manifest = bundle.manifest
    return " · ".join([*parts, f"profile {manifest.profile}", manifest.started[:10]])


def compose(bundle: Bundle, notes: Notes | None = None) -> Document:
    notes = notes or Notes()
    hosts = results_of(bundle, notes)
    sections = [
        verdict_section(bundle.manifest, hosts, damage_of(bundle)),
        summary_section(hosts),
        *_prose(notes, "introduction"),
        _machines(bundle, hosts, notes),
        *_areas(bundle, hosts, notes),
        *unknown_section(hosts),
        *_prose(notes, "conclusion"),
        provenance_section(bundle.manifest),
    ]
    title = notes.title or "Operating system and hardware costs"
    filled = [section for section in sections if section.blocks or section.sections]
    return Document(title, _subtitle(bundle, hosts), filled, notes.authors)
