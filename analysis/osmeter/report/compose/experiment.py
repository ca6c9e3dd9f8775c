"""One experiment's section."""

from dataclasses import replace

from osmeter.report.compose.checks import check_blocks
from osmeter.report.compose.measurements import measurement_blocks, prediction_table
from osmeter.report.compose.prose import paragraphs
from osmeter.report.data import Experiment, ReportData
from osmeter.report.document import Block, Gallery, Paragraph, Section
from osmeter.report.results import Results, Unknown


def _answers(experiment: Experiment, results: Results) -> list[Block]:
    blocks: list[Block] = []
    for question, answer in experiment.questions.items():
        try:
            blocks.append(Paragraph(answer(results), question))
        except Unknown as missing:
            blocks.append(Paragraph(f"This run cannot say: {missing}.", question, "muted"))
    return blocks


def _gallery(experiment: Experiment, results: Results) -> list[Block]:
    pictures = [chart.picture() for chart in experiment.plots(results) if not chart.is_empty()]
    where = f" On {results.machine.host}." if results.suffix else ""
    named = [replace(p, name=p.name + results.suffix, caption=p.caption + where) for p in pictures]
    return [Gallery(named)] if named else []


def _findings(experiment: Experiment, results: Results) -> list[Block]:
    spec = experiment.spec
    rows = results.by_experiment.get(spec.name, [])
    if not rows:
        return [Paragraph("The bundle has no rows for this experiment.", tone="muted")]
    name = spec.name.replace("_", "-") + results.suffix
    of = f"{spec.title} on {results.machine.host}" if results.suffix else spec.title
    measurements = measurement_blocks(results, rows, name, of)
    if all(row.value is None for row in rows):
        return measurements
    return [
        *_gallery(experiment, results),
        *_answers(experiment, results),
        *prediction_table(results, rows, name, of),
        *measurements,
        *check_blocks(results, rows, name, of),
    ]


def experiment_section(data: ReportData, experiment: Experiment) -> Section:
    spec, hosts = experiment.spec, data.hosts
    blocks: list[Block] = [Paragraph(spec.method, "Method."), Paragraph(spec.evidence, "Evidence.")]
    used = data.manifest.method_versions.get(spec.name, spec.method_version)
    if used != spec.method_version:
        text = f"The text above is of version {spec.method_version}; this run used version {used}."
        blocks.append(Paragraph(text, "The method has changed.", "warning"))
    anchor = f"experiment-{spec.name}"
    discussion = paragraphs(data.notes.discussion.get(spec.name, ""), "Discussion.")
    if len(hosts) == 1:
        return Section(spec.title, anchor, [*blocks, *_findings(experiment, hosts[0]), *discussion])
    each = [Section(r.machine.host, anchor + r.suffix, _findings(experiment, r)) for r in hosts]
    return Section(spec.title, anchor, [*blocks, *discussion], each)


def unknown_section(hosts: list[Results]) -> list[Section]:
    """Rows of experiments that this osmeter does not have, as from a newer one."""
    blocks: list[Block] = []
    for results in hosts:
        rows, name = results.by_experiment.get("", []), f"other{results.suffix}"
        of = f"Other rows of {results.machine.host}"
        blocks += [*measurement_blocks(results, rows, name, of)]
        blocks += [*check_blocks(results, rows, name, of)]
    text = "This version of osmeter does not know the experiments that made these rows."
    return [Section("Other rows", "other", [Paragraph(text), *blocks])] if blocks else []
