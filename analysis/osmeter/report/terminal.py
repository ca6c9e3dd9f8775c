"""The summary of a bundle that `osmeter show` and the end of a run print."""

from collections.abc import Iterator

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RowKey, SummaryRow
from osmeter.catalog.custom_series import is_asked_for
from osmeter.catalog.discovery import specs
from osmeter.params import row_name
from osmeter.report import wording
from osmeter.report.console import print_sections
from osmeter.report.disturbances import causes
from osmeter.report.document import Block, Bullets, Cell, Column, Paragraph, Row, Section, Table
from osmeter.report.kit import kit_remarks
from osmeter.report.labels import Labels
from osmeter.report.results import counter_hz
from osmeter.report.status import status_cell, tally

_COLUMNS = [
    Column("Operation"),
    *(Column(title, numeric=True) for title in ("Median", "95% interval", "Cycles", "Ticks")),
    Column("Status"),
    Column("Cross-check"),
]
_Checks = dict[RowKey, list[CheckRow]]


def _label(labels: Labels, row: SummaryRow) -> str:
    return labels.headline(row) or row_name(row.metric, row.params)


def _crosscheck(labels: Labels, row: SummaryRow, check: CheckRow) -> str:
    quantity = labels.checked_as(row, check.against)
    return f"{check.against}: {check.verdict}" + (f" ({quantity})" if quantity else "")


def _row(labels: Labels, row: SummaryRow, checks: list[CheckRow], hz: float | None) -> Row:
    figures = wording.median_text(row), wording.interval_text(row), wording.median_cycles(row)
    cells = map(Cell, (_label(labels, row), *figures, wording.median_ticks(row, hz)))
    status = status_cell(row, checks)
    words = Cell(", ".join(filter(None, (status.text, status.aside))), tone=status.tone)
    ran = (c for c in checks if c.kind == "crosscheck" and c.verdict != "skipped")
    return Row([*cells, words, Cell(", ".join(_crosscheck(labels, row, c) for c in ran))])


def _remarks(
    labels: Labels, rows: list[SummaryRow], shown: list[SummaryRow], checks: _Checks
) -> list[str]:
    """Each distinct reason once, with the rows that it is about."""
    about: dict[str, list[str]] = {}
    shown_keys = {row.key for row in shown}
    for row in sorted(rows, key=lambda row: not row.headline):
        note = wording.own_note(row)
        reasons = []
        if note and (row.key in shown_keys or row.status in ("suspect", "failed")):
            reasons.append(f"{'note' if row.status == 'ok' else row.status}: {note}")
        if row.key in shown_keys:
            tools = (check for check in checks.get(row.key, []) if check.kind == "crosscheck")
            unchecked = (check for check in tools if check.verdict == "skipped")
            reasons += [f"no cross-check: {check.note}" for check in unchecked]
        for reason in reasons:
            about.setdefault(reason, []).append(_label(labels, row))
    return [
        *(f"{wording.count(len(met), 'row')} disturbed: {cause}" for cause, met in causes(rows)),
        *(f"{wording.some(names)}: {reason}" for reason, names in about.items()),
    ]


def _host_blocks(
    bundle: Bundle, host: str, checks: _Checks, every_row: bool, ticks: bool
) -> list[Block]:
    manifest, machine, labels = bundle.manifest, bundle.machine(host), Labels(specs())
    rows = [row for row in bundle.summary if row.host == host]
    shown = [r for r in rows if every_row or r.headline or is_asked_for(r, manifest.parameters)]
    shown = shown or rows
    server = manifest.clients[host]
    facts = [machine.cpu.model, machine.release()] if machine.kernel else []
    facts += [server and f"with {server}", f"profile {manifest.profile}"]
    facts.append(wording.labelled(manifest.started, manifest.label))
    hz = counter_hz(rows) if ticks else None
    lines = [_row(labels, row, checks.get(row.key, []), hz) for row in shown]
    table = Table("summary", f"{host}: {', '.join(filter(None, facts))}", _COLUMNS, lines)
    hint = "" if len(shown) == len(rows) else " `osmeter show --all` lists every one."
    return [
        table.without_empty_columns(),
        Bullets([*map(Paragraph, _remarks(labels, rows, shown, checks))]),
        Paragraph(f"{wording.count(len(rows), 'row')}: {tally(rows) or 'none'}.{hint}"),
    ]


def _warnings(bundle: Bundle) -> Iterator[Section]:
    for host, machine in bundle.machines.items():
        if failed := [Paragraph(text, tone="warning") for text in machine.failed_tuning()]:
            yield Section(f"Tuning failed on {host}", "", [Bullets(failed)])
    for text in kit_remarks(bundle.manifest, bundle.machines.values()):
        yield Section("", "", [Paragraph(text)])
    if bundle.manifest.profile == "smoke":
        text = "A smoke run only shows that everything works. Do not quote its figures."
        yield Section("", "", [Paragraph(text)])
    if own := bundle.manifest.user_experiments:
        yield Section("", "", [Paragraph(f"Measured by the user's own code: {', '.join(own)}.")])
    if not bundle.manifest.complete:
        text = "The run is incomplete: " + "; ".join(bundle.manifest.problems)
        yield Section("", "", [Paragraph(text)])


def print_summary(bundle: Bundle, every_row: bool = False, ticks: bool = False) -> None:
    if bundle.manifest.ab:
        from osmeter.report.ab import cost_section

        print_sections([cost_section(bundle, bundle.manifest.ab)])
        return
    checks: _Checks = {}
    for check in bundle.checks:
        checks.setdefault(check.key, []).append(check)
    hosts = (
        _host_blocks(bundle, host, checks, every_row, ticks) for host in bundle.manifest.clients
    )
    print_sections([*(Section("", "", blocks) for blocks in hosts), *_warnings(bundle)])
