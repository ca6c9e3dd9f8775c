"""A bundle's rows as a table in the terminal."""

import shutil
import sys
import textwrap
from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RowKey, SummaryRow
from osmeter.catalog.discovery import headline_of
from osmeter.errors import printable
from osmeter.params import format_params
from osmeter.report.disturbances import causes, is_disturbed
from osmeter.report.wording import count, own_note
from osmeter.units import format_interval, format_number, format_quantity, supported_decimals

_STYLES = {
    "ok": "green",
    "disturbed": "yellow",
    "suspect": "yellow",
    "skipped": "dim",
    "failed": "red",
}
_MARKS = {"pass": "agrees", "fail": "DISAGREES", "inconclusive": "unclear"}
_NAMES_SHOWN = 3


def _label(row: SummaryRow) -> str:
    headline = headline_of(row.metric, row.params)
    return headline.label if headline else f"{row.metric} {format_params(row.params)}".strip()


def _cycles(row: SummaryRow) -> str:
    if row.cycles is None or not row.value:
        return ""
    per_ns = row.cycles / row.value
    low, high = (None if end is None else end * per_ns for end in (row.low, row.high))
    return format_number(row.cycles, supported_decimals(row.cycles, low, high))


def _standing(row: SummaryRow) -> str:
    return "disturbed" if row.status == "ok" and is_disturbed(row) else row.status


def _cells(row: SummaryRow, checks: list[CheckRow]) -> list[Text]:
    value = interval = ""
    if row.value is not None:
        value = format_quantity(row.value, row.unit, row.low, row.high)
        if row.low is not None and row.high is not None:
            interval = format_interval(row.value, row.unit, row.low, row.high)
    tools = ", ".join(f"{c.against} {_MARKS[c.verdict]}" for c in checks if c.verdict in _MARKS)
    plain = [Text(printable(cell)) for cell in (_label(row), value, interval, _cycles(row))]
    status = _standing(row) + (", disturbed" if row.status != "ok" and is_disturbed(row) else "")
    return [*plain, Text(status, _STYLES[_standing(row)]), Text(printable(tools))]


def _table(rows: list[SummaryRow], checks: dict[RowKey, list[CheckRow]]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    table.add_column("Operation", overflow="fold")
    for name in ("Median", "95% interval", "Cycles"):
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column("Status", no_wrap=True)
    table.add_column("Cross-check")
    for row in rows:
        table.add_row(*_cells(row, checks.get(row.key, [])))
    return table


def _remarks(
    rows: list[SummaryRow], shown: list[SummaryRow], checks: dict[RowKey, list[CheckRow]]
) -> list[str]:
    """Each distinct reason once, with the rows that it is about."""
    about: dict[str, list[str]] = {}
    shown_keys = {row.key for row in shown}
    for row in sorted(rows, key=lambda row: not row.headline):
        note = own_note(row)
        reasons = []
        if note and (row.key in shown_keys or row.status in ("suspect", "failed")):
            reasons.append(f"{'note' if row.status == 'ok' else row.status}: {note}")
        if row.key in shown_keys:
            unchecked = (c for c in checks.get(row.key, []) if c.verdict == "skipped")
            reasons += [f"no cross-check: {check.note}" for check in unchecked]
        for reason in reasons:
            about.setdefault(reason, []).append(_label(row))
    return [f"{_some(names)}: {reason}" for reason, names in about.items()]


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return "; ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def print_summary(bundle: Bundle, every_row: bool = False) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 120
    console = Console(width=width, highlight=False, markup=False, emoji=False)
    checks: dict[RowKey, list[CheckRow]] = {}
    for check in bundle.checks:
        if check.kind == "crosscheck":
            checks.setdefault(check.key, []).append(check)

    def paragraph(text: str, indent: str = "") -> None:
        wrapped = textwrap.fill(
            printable(text), width, initial_indent=indent, subsequent_indent="  "
        )
        console.print(wrapped, soft_wrap=True)

    manifest = bundle.manifest
    for host, server in manifest.clients.items():
        rows = [row for row in bundle.summary if row.host == host]
        shown = [row for row in rows if every_row or row.headline] or rows
        machine = bundle.machines.get(host)
        facts = [machine.cpu.model, f"Linux {machine.kernel}"] if machine and machine.kernel else []
        facts += [server and f"with {server}", f"profile {manifest.profile}", manifest.started]
        console.print(Text(printable(f"{host}: {', '.join(filter(None, facts))}"), "bold"))
        console.print(_table(shown, checks))
        console.print()
        for cause, met in causes(rows):
            paragraph(f"{count(len(met), 'row')} disturbed: {cause}", "- ")
        for remark in _remarks(rows, shown, checks):
            paragraph(remark, "- ")
        counts = Counter(map(_standing, rows))
        tally = ", ".join(f"{counts[status]} {status}" for status in _STYLES if counts[status])
        hint = "" if len(shown) == len(rows) else " `osmeter show --all` lists every one."
        paragraph(f"{len(rows)} rows: {tally or 'none'}.{hint}")
        console.print()
    for host, described in bundle.machines.items():
        if failed := described.failed_tuning():
            console.print(Text(printable(f"Tuning did not take on {host}:"), "yellow"))
            for setting in failed:
                paragraph(setting, "- ")
            console.print()
    if manifest.profile == "smoke":
        paragraph("A smoke run only shows that everything works. Do not quote its figures.")
    if not manifest.complete:
        paragraph("The run is incomplete: " + "; ".join(manifest.problems))
