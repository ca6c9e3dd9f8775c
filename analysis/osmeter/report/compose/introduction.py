"""How a paper opens: what was measured and how, who did it, and how far to trust it."""

from osmeter.report.compose.prose import led
from osmeter.report.compose.provenance import CHARTS, STATISTICS
from osmeter.report.compose.references import citations
from osmeter.report.compose.verdict import verdict_section, warnings
from osmeter.report.data import ReportData
from osmeter.report.document import Block, Paragraph, Section, Span, marked_up
from osmeter.report.notes.model import AREAS, GENERAL_METHOD, Notes
from osmeter.report.status import status_of, tally
from osmeter.report.wording import count, listed, rough_number, sentence

_MEANINGS = {
    "suspect": "A suspect figure failed a check, and may not be what its name says.",
    "disturbed": "A disturbed figure was taken beside other work, and may be far off.",
    "skipped": "A skipped figure could not be measured in this run.",
    "failed": "A failed figure was not finished.",
}
_PREDICTIONS = (
    " Each is first predicted, as a base hardware cost plus a software overhead, and then "
    "measured. A default prediction uses the machine's description, round figures for typical "
    "hardware and the results of other experiments, but never its own."
)
_CROSSCHECKS = (
    " A cross-check runs an independent tool by turns with ours, so our figure beside it is a "
    "measurement of its own, and may differ from the result."
)


def _purpose(data: ReportData) -> Paragraph:
    areas = {experiment.spec.section for experiment in data.experiments}
    titles = [title for area, title in AREAS.items() if area in areas]
    topics = listed([title if title[1].isupper() else title.lower() for title in titles])
    return marked_up(
        "This report measures what an operating system and its hardware cost",
        f", in {count(len(data.experiments), 'experiment')} on the {topics}" * bool(topics),
        ". The operations are in the tradition of lmbench",
        citations(data)["lmbench"],
        ".",
        _PREDICTIONS * any(results.formulas for results in data.hosts),
    )


def _method(data: ReportData) -> Paragraph:
    checked = any(own.crosschecks(row) for own in data.hosts for row in own.shown_rows)
    return marked_up(
        "The benchmarks are written in C, and were run with osmeter",
        citations(data)["osmeter"],
        f". Each trial, or round, is a fresh process. {STATISTICS} {CHARTS}",
        _CROSSCHECKS * checked,
    )


def _hours(hours: float) -> str:
    return f"{rough_number(hours, 4)} {'hour' if hours == 1 else 'hours'}"


def contributions(notes: Notes) -> list[Block]:
    parts: list[str | Span] = []
    for name, (work, hours) in notes.contributions.items():
        parts += [name, f" ({_hours(hours)})" if hours else "", ": " * bool(work), *work]
        parts.append(" " if work and work[-1].text.endswith(".") else ". ")
    each = [hours or 0 for _, hours in notes.contributions.values()]
    if total := notes.hours or (sum(each) if each[1:] and all(each) else 0):
        parts.append(f"The work took about {_hours(total)} in all.")
    return [marked_up(*parts, lead="Who did what.")] if parts else []


def _reliability(data: ReportData) -> Paragraph:
    every = [row for results in data.hosts for row in results.shown_rows]
    rows = [row for row in every if row.headline] or every
    if not rows:
        return Paragraph("The bundle has no rows.", "Nothing was measured.", "bad")
    sentences = [f"Of {count(len(rows), 'main result')}: {tally(rows)}."]
    sentences += [f"Of all {len(every):,} rows: {tally(every)}."] * (len(every) > len(rows))
    statuses = set(map(status_of, every))
    sentences += [text for status, text in _MEANINGS.items() if status in statuses]
    if suspects := [row for row in every if row.status == "suspect"]:
        sentences.append(sentence(f"Suspect: {data.hosts[0].labels.some(suspects)}"))
    sentences += ["Each section gives the reasons."] * (statuses != {"ok"})
    has_summary = rows is not every and "summary" not in data.notes.left_out
    return Paragraph(" ".join(sentences), "Reliability.", link="summary" * has_summary)


def introduction_section(data: ReportData) -> Section:
    """What makes the whole run doubtful cannot be left out."""
    notes, details = data.notes, verdict_section(data).blocks
    if "introduction" in notes.left_out:
        return Section("", "introduction", [*warnings(data), *contributions(notes)])
    blocks = [
        *warnings(data),
        *(notes.discussion.get("introduction") or [_purpose(data)]),
        _reliability(data),
        *led(notes.methods.get(GENERAL_METHOD) or [_method(data)], "Method."),
        *contributions(notes),
    ]
    own = [block for block in details if block not in blocks]
    return Section("Introduction", "introduction", blocks, details=own)
