"""The course's summary table: each headline row, predicted and measured."""

import math
from dataclasses import replace

from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.spec import Spec
from osmeter.report import wording
from osmeter.report.compose.measurements import course_table
from osmeter.report.compose.predictions import against_prediction, miss
from osmeter.report.data import ReportData
from osmeter.report.disturbances import is_disturbed
from osmeter.report.document import Block, Cell, Column, Paragraph, Row, Section, Table
from osmeter.report.notes.model import AREAS
from osmeter.report.results import Results
from osmeter.report.status import TONES

_SIDE_BY_SIDE = 4  # hosts in one table
_FURTHEST = 3


def _headline_rows(specs: list[Spec], results: Results) -> list[tuple[str, str, SummaryRow]]:
    """Each with the heading that goes above it, if any, and its experiment."""
    found = []
    for area, heading in AREAS.items():
        for spec in (spec for spec in specs if spec.section == area):
            order = [(headline.metric, headline.params) for headline in spec.headline]
            rows = results.by_experiment.get(spec.name, [])
            listed = [row for name in order for row in rows if (row.metric, row.params) == name]
            found += [(heading, spec.name, row) for row in listed]
    headings = ["", *(heading for heading, _, _ in found)]
    return [
        (heading if heading != before else "", experiment, row)
        for before, (heading, experiment, row) in zip(headings, found, strict=False)
    ]


def _accuracy(results: Results, rows: list[SummaryRow]) -> list[Block]:
    misses = [
        (abs(math.log2(miss(results, row) or 1)), row)
        for row in rows
        if row.status == "ok" and against_prediction(results, row)
    ]
    far = [row for off, row in sorted(misses, key=lambda pair: -pair[0]) if off > 1]
    text = (
        f"Of {wording.count(len(misses), 'measurement')} with a prediction, "
        f"{len(misses) - len(far)} came within a factor of two of it."
    )
    named = [f"{results.labels.label(r)} ({against_prediction(results, r)})" for r in far]
    text += f" Furthest off: {'; '.join(named[:_FURTHEST])}." if far else ""
    if far and results.machine.is_guest():
        text += " The default predictions allow nothing for this machine's virtualization."
    return [Paragraph(text)] if misses else []


def _summary(specs: list[Spec], results: Results, paper: bool) -> list[Block]:
    listed = _headline_rows(specs, results)
    rows, where = (
        [row for _, _, row in listed],
        f" on {results.machine.host}" * bool(results.suffix),
    )
    caption = f"Predicted and measured costs{where}. “Measured” is the median of the rounds."
    table = course_table(results, rows, f"summary{results.suffix}", caption)
    lines = [
        Row(
            [replace(line.cells[0], link=f"experiment-{experiment}"), *line.cells[1:]],
            "" if paper or row.value is None else wording.own_note(row),
            group,
        )
        for line, (group, experiment, row) in zip(table.rows, listed, strict=True)
    ]
    return [*_accuracy(results, rows) * paper, replace(table, rows=lines)] if lines else []


def _host_cell(row: SummaryRow) -> Cell:
    mark = "disturbed" if is_disturbed(row) else ""
    if row.status == "ok":
        return Cell(wording.median_text(row), mark, "warning" if mark else "plain")
    return Cell(wording.quote(row) or row.status, mark, TONES[row.status])


def _side_by_side(specs: list[Spec], hosts: list[Results], number: int) -> Table:
    by_name = [{row.key[1:]: row for row in results.all_rows} for results in hosts]
    rows = []
    for group, experiment, first in max((_headline_rows(specs, r) for r in hosts), key=len):
        cells = [Cell(hosts[0].labels.label(first), link=f"experiment-{experiment}")]
        for named in by_name:
            row = named.get(first.key[1:])
            cells.append(_host_cell(row) if row else Cell())
        rows.append(Row(cells, group=group))
    columns = [Column("Operation"), *(Column(r.machine.host, numeric=True) for r in hosts)]
    return Table(f"hosts-{number}", "Each host's median, side by side.", columns, rows)


def summary_section(data: ReportData, paper: bool) -> Section:
    hosts, specs = data.hosts, [experiment.spec for experiment in data.experiments]
    own = data.notes.discussion.get("summary", [])
    if len(hosts) == 1:
        return Section("Summary", "summary", [*_summary(specs, hosts[0], paper), *own])
    groups = [hosts[start : start + _SIDE_BY_SIDE] for start in range(0, len(hosts), _SIDE_BY_SIDE)]
    each = [Section(r.machine.host, f"summary{r.suffix}", _summary(specs, r, paper)) for r in hosts]
    overview = (_side_by_side(specs, group, number) for number, group in enumerate(groups, 1))
    return Section("Summary", "summary", [*(table for table in overview if table.rows), *own], each)
