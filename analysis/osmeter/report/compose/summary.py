"""The course's summary table: each headline row, predicted and measured."""

from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.spec import Spec
from osmeter.report import wording
from osmeter.report.compose.measurements import status_cell
from osmeter.report.compose.verdict import TONES
from osmeter.report.data import ReportData
from osmeter.report.disturbances import is_disturbed
from osmeter.report.document import Block, Cell, Column, Row, Section, Table
from osmeter.report.prediction import predicted
from osmeter.report.results import Results

AREAS = {
    "cpu": "CPU and system services",
    "memory": "Memory",
    "network": "Network",
    "files": "File system",
}
_SIDE_BY_SIDE = 4  # hosts in one table
_COLUMNS = [
    Column("Operation"),
    Column("Base hardware", numeric=True, minor=True),
    Column("Software overhead", numeric=True, minor=True),
    Column("Predicted", numeric=True),
    Column("Measured", numeric=True),
    Column("95% interval", numeric=True, minor=True),
    Column("Mean ± SD", numeric=True, minor=True),
    Column("Cycles", numeric=True, minor=True),
    Column("Status"),
]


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


def _summary(specs: list[Spec], results: Results, of: str) -> Table:
    rows, any_own = [], False
    for group, experiment, row in _headline_rows(specs, results):
        guess = predicted(results, row)
        any_own |= guess.own
        digits = guess.digits(row.unit)
        hardware, software, total = (
            "" if part is None else wording.rough(part, row.unit, digits) if part else "0"
            for part in guess[:3]
        )
        cells = [
            Cell(results.labels.label(row), link=f"experiment-{experiment}"),
            Cell(hardware, tone="muted"),
            Cell(software, tone="muted"),
            Cell(total + (" †" if guess.own else "")),
            Cell(wording.median_text(row)),
            Cell(wording.interval_text(row), tone="muted"),
            Cell(wording.spread_text(row), tone="muted"),
            Cell(wording.median_cycles(row), tone="muted"),
            status_cell(results, row),
        ]
        rows.append(Row(cells, "" if row.value is None else wording.own_note(row), group))
    caption = f"Predicted and measured costs{of}."
    if any(row.sd is not None for row in results.all_rows):
        caption += (
            " “Measured” is the median of the rounds; its interval, mean and SD share its unit."
        )
    caption += " † From the notes." if any_own else ""
    return Table(f"summary{results.suffix}", caption, _COLUMNS, rows).without_empty_columns()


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


def summary_section(data: ReportData) -> Section:
    hosts, specs = data.hosts, [experiment.spec for experiment in data.experiments]

    def filled(tables: list[Table]) -> list[Block]:
        return [table for table in tables if table.rows]

    if len(hosts) == 1:
        return Section("Summary", "summary", filled([_summary(specs, hosts[0], "")]))
    groups = [hosts[start : start + _SIDE_BY_SIDE] for start in range(0, len(hosts), _SIDE_BY_SIDE)]
    each = [
        Section(
            r.machine.host,
            f"summary{r.suffix}",
            filled([_summary(specs, r, f" on {r.machine.host}")]),
        )
        for r in hosts
    ]
    overview = [_side_by_side(specs, group, number) for number, group in enumerate(groups, 1)]
    return Section("Summary", "summary", filled(overview), each)
