"""The references: the user's own, then the works that the default text cites."""

from osmeter.report.data import ReportData
from osmeter.report.document import Nested, Section, Span, Spans, marked_up
from osmeter.report.notes.model import ALWAYS_CITED

_LMBENCH = (
    Span("Larry McVoy and Carl Staelin. lmbench: Portable tools for performance analysis. In "),
    Span("", "em", (Span("Proceedings of the USENIX 1996 Annual Technical Conference"),)),
    Span(", San Diego, 1996."),
)


def _tool(data: ReportData, name: str) -> Spans:
    versions = {found.get(name) for found in data.manifest.tool_versions.values()}
    title = Span(" ".join([name, *sorted(filter(None, versions))]) + ". ")
    return title, Span(data.homepages.get(name, ""))


def _entries(data: ReportData) -> dict[str, Spans]:
    """An entry of the user's takes the place of a default one with the same key."""
    manifest = data.manifest
    commit = f", commit {manifest.source_commit[:12]}" if manifest.source_commit else ""
    edited = ", with local changes" if manifest.source_dirty else ""
    checks = (c for own in data.hosts for row in own.shown_rows for c in own.crosschecks(row))
    used = dict.fromkeys(check.against for check in checks if check.verdict != "skipped")
    osmeter = (Span(f"osmeter {manifest.version}{commit}{edited}."),)
    defaults = dict(zip(ALWAYS_CITED, (_LMBENCH, osmeter), strict=True))
    defaults |= {name: _tool(data, name) for name in used}
    return data.notes.references | defaults | data.notes.references


def citations(data: ReportData) -> dict[str, Span]:
    return {
        key: Span(f" [{number}]", "pointer", target=f"reference-{number}")
        for number, key in enumerate(_entries(data), 1)
    }


def references_section(data: ReportData) -> Section:
    entries = Nested("reference", [[marked_up(*spans)] for spans in _entries(data).values()])
    return Section("References", "references", [entries])
