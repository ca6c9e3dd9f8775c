"""One experiment's section: as a paper has it, or with everything."""

from dataclasses import dataclass, replace

from osmeter.bundle.rows import SummaryRow
from osmeter.report.charts.default import Chart
from osmeter.report.compose.checks import check_tables, evidence_sentence
from osmeter.report.compose.measurements import audit_tables, paper_table
from osmeter.report.compose.predictions import prediction_prose, prediction_table, result_sentences
from osmeter.report.compose.prose import led, spec_text
from osmeter.report.compose.references import citations
from osmeter.report.compose.verdict import reasons
from osmeter.report.data import Experiment, ReportData
from osmeter.report.document import (
    Block,
    Gallery,
    Paragraph,
    Picture,
    Section,
    Span,
    Table,
    marked_up,
)
from osmeter.report.results import Results, Unknown

_PAPER_REASONS = 3  # for each status
_Findings = tuple[list[Block], list[Block]]  # what is shown, and what is folded under it


@dataclass(frozen=True)
class _Subject:
    """One host's rows of one experiment, or of those that this osmeter does not have."""

    data: ReportData
    results: Results
    experiment: Experiment | None

    @property
    def rows(self) -> list[SummaryRow]:
        return self.results.by_experiment.get(
            self.experiment.spec.name if self.experiment else "", []
        )

    @property
    def naming(self) -> tuple[str, str]:
        """The stem of its tables' names, and how their captions begin."""
        spec, results = self.experiment and self.experiment.spec, self.results
        name, title = (spec.name, spec.title) if spec else ("other", "Other measurements")
        where = f" on {results.machine.host}" if results.suffix else ""
        return name.replace("_", "-") + results.suffix, title + where

    def charts(self) -> list[Chart]:
        charts = self.experiment.plots(self.results) if self.experiment else []
        return [chart for chart in charts if not chart.is_empty()]

    def gallery(self, charts: list[Chart]) -> Gallery:
        suffix, host = self.results.suffix, self.results.machine.host
        where, pictures = f" On {host}." if suffix else "", (chart.picture() for chart in charts)
        return Gallery(
            [replace(p, name=p.name + suffix, caption=p.caption + where) for p in pictures]
        )

    def answers(self) -> tuple[list[tuple[str, str]], list[Paragraph]]:
        """The questions that the run answers, and why it cannot answer the others."""
        answered, gaps = [], []
        for question, answer in self.experiment.questions.items() if self.experiment else ():
            try:
                answered.append((question, answer(self.results)))
            except Unknown as missing:
                gaps.append(Paragraph(f"This run cannot say: {missing}.", question, "muted"))
        return answered, gaps

    def doubts(self, paper: bool) -> list[Block]:
        found = reasons([self.results], self.rows, _PAPER_REASONS if paper else None, not paper)
        return [replace(paragraph, link="") for paragraph in found]

    def tables(self, short: bool = True) -> list[Block]:
        about = self.results, self.rows, *self.naming
        return [*prediction_table(*about), *audit_tables(*about, short), *check_tables(*about)]


def _is_present_method(data: ReportData, experiment: Experiment) -> bool:
    spec = experiment.spec
    return data.manifest.method_versions.get(spec.name, spec.method_version) == spec.method_version


def _other_methods(data: ReportData, experiment: Experiment) -> list[Block]:
    """How it differed on each system other than Linux that was measured."""
    kernels = {results.machine.kernel_name for results in data.hosts}
    return [
        spec_text(own.method, f"On {title}, this differs.")
        for kernel, title in (("Darwin", "macOS"), ("Windows", "Windows"))
        if kernel in kernels and (own := experiment.spec.elsewhere.get(title.lower()))
    ]


def _audit(subject: _Subject) -> _Findings:
    charts, (answered, gaps) = subject.charts(), subject.answers()
    shown = [
        *prediction_prose(subject.results, subject.rows, advice=True),
        *([subject.gallery(charts)] if charts else []),
        *(Paragraph(answer, question) for question, answer in answered),
        *gaps,
        *subject.tables(),
        *subject.doubts(paper=False),
    ]
    return shown, []


def _paper(subject: _Subject) -> _Findings:
    """Its one exhibit is the first chart if that shows a shape, and otherwise a table."""
    results, rows, experiment = subject.results, subject.rows, subject.experiment
    charts, (answered, gaps) = subject.charts(), subject.answers()
    exhibit: Gallery | Table = paper_table(results, rows, *subject.naming)
    if charts and charts[0].is_sweep():
        exhibit = subject.gallery([charts.pop(0)])
    target: Picture | Table = exhibit if isinstance(exhibit, Table) else exhibit.pictures[0]
    tabled = target is exhibit
    # A spec's finding is about the counters that its present method reads on Linux.
    on_linux = results.machine.kernel_name == "Linux"
    present = experiment and on_linux and _is_present_method(subject.data, experiment)
    finding = experiment.spec.finding if experiment and present else ""
    discussion = [
        part
        for question, answer in answered
        for part in (Span("", "em", (Span(question),)), f" {answer} ")
    ]
    shown = [
        *prediction_prose(results, rows, advice=False),
        marked_up(
            Span("", "pointer", target=target.anchor),
            " gives the measurements." if tabled else " shows the measurements.",
            *result_sentences(results, rows, tabled),
            lead="Results.",
        ),
        exhibit,
        *subject.doubts(paper=True),
        evidence_sentence(results, rows, finding, citations(subject.data)),
        *([marked_up(*discussion, lead="Discussion.")] if discussion else []),
    ]
    advice = [doubt for doubt in subject.doubts(paper=False) if doubt not in shown]
    gallery = [subject.gallery(charts)] if charts else []
    return shown, [*gallery, *subject.tables(short=not tabled), *gaps, *advice]


def _findings(subject: _Subject, paper: bool) -> _Findings:
    if not subject.rows:
        return [Paragraph("The bundle has no rows for this experiment.", tone="muted")], []
    if all(row.value is None for row in subject.rows):
        return subject.doubts(paper), []
    return _paper(subject) if paper else _audit(subject)


def _method(data: ReportData, experiment: Experiment) -> list[Block]:
    spec = experiment.spec
    if own := data.notes.methods.get(spec.name):
        return led(own, "Method.")
    blocks: list[Block] = [spec_text(spec.method, "Method.")]
    if spec.name in data.manifest.user_experiments:
        blocks.append(Paragraph("This experiment is the user's own, and not part of osmeter."))
    if data.manifest.parameters.has_own_series(spec.name):
        text = "The user chose its series, so a row's parameters may differ from those above."
        blocks.append(Paragraph(text))
    if not _is_present_method(data, experiment):
        used = data.manifest.method_versions[spec.name]
        text = f"The text above is of version {spec.method_version}; this run used version {used}."
        blocks.append(Paragraph(text, "The method has changed.", "warning"))
    return blocks


def experiment_section(data: ReportData, experiment: Experiment, paper: bool) -> Section:
    spec, anchor = experiment.spec, f"experiment-{experiment.spec.name}"
    others = _other_methods(data, experiment)
    opening = _method(data, experiment) + others
    required = spec_text(spec.evidence, f"What is checked{' on Linux' * bool(others)}.")
    folded: list[Block] = []
    (folded if paper else opening).append(required)
    own = data.notes.discussion.get(spec.name, [])
    found = [_findings(_Subject(data, results, experiment), paper) for results in data.hosts]
    if len(found) == 1:
        shown, details = found[0]
        goes_on = isinstance(shown[-1], Paragraph) and shown[-1].lead == "Discussion."
        blocks = [*opening, *shown, *(own if goes_on else led(own, "Discussion."))]
        return Section(spec.title, anchor, blocks, details=folded + details)
    each = [
        Section(results.machine.host, anchor + results.suffix, shown, details=folded + details)
        for results, (shown, details) in zip(data.hosts, found, strict=True)
    ]
    return Section(spec.title, anchor, [*opening, *led(own, "Discussion.")], each)


def other_section(data: ReportData, paper: bool) -> Section:
    """Rows of experiments that this osmeter does not have: a newer one's, or someone's own."""
    subjects = [_Subject(data, results, None) for results in data.hosts]
    found = [_findings(subject, paper) for subject in subjects if subject.rows]
    blocks, details = ([block for each in found for block in each[part]] for part in (0, 1))
    text = "The experiments that made these rows are not described in this copy of osmeter."
    return Section(
        "Other measurements", "other", blocks and [Paragraph(text), *blocks], [], details
    )
