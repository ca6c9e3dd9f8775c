"""What stands behind an experiment's rows: the counters, the independent tools, the audit."""

from collections import Counter

from osmeter.bundle.rows import CheckRow, SummaryRow, Verdict
from osmeter.report import wording
from osmeter.report.disturbances import causes
from osmeter.report.document import Block, Cell, Column, Paragraph, Row, Table, Tone
from osmeter.report.labels import Labels
from osmeter.report.results import AUDIT, Results

# From the worst to the best.
_TONES: dict[Verdict, Tone] = {
    "fail": "bad",
    "inconclusive": "warning",
    "skipped": "muted",
    "pass": "good",
}
_NEAR = 0.8
_Checked = tuple[SummaryRow, CheckRow]


def _counted(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value == round(value) else wording.rough_number(value)


def _sides(row: SummaryRow, check: CheckRow) -> list[str]:
    """Counts are exact. Where the row's own figure is checked, it keeps its unit and its digits."""
    ours, value = check.ours or 0, row.value or 0
    if row.unit != "ns" and ours != check.theirs and _NEAR * value < ours < value / _NEAR:
        return [wording.alongside(row, side) for side in (check.ours, check.theirs)]
    return [_counted(side) for side in (check.ours, check.theirs)]


def _is_bound(check: CheckRow) -> bool:
    """Two figures can be far apart and pass only if one is a limit on the other."""
    if check.verdict != "pass" or check.ours is None or check.theirs is None:
        return False
    return abs(check.ours - check.theirs) > (check.tolerance or 0) * max(check.ours, check.theirs)


def _evidence_row(labels: Labels, against: str, checked: list[_Checked]) -> Row:
    """One line for a counter, showing its worst row, or else its first headline row."""
    order = list(_TONES)
    row, check = min(checked, key=lambda pair: (order.index(pair[1].verdict), not pair[0].headline))
    verdicts = Counter(check.verdict for _, check in checked)
    cells = [
        Cell(against.replace("_", " "), labels.label(row)),
        *map(Cell, _sides(row, check)),
        Cell(f"{verdicts['pass']:,} of {len(checked):,}"),
        Cell(check.verdict, "as a limit" if _is_bound(check) else "", _TONES[check.verdict]),
    ]
    return Row(cells, check.note)


def _crosscheck_row(labels: Labels, row: SummaryRow, check: CheckRow) -> Row:
    cells = [
        Cell(labels.label(row)),
        Cell(check.against),
        Cell(wording.alongside(row, check.ours)),
        Cell(wording.alongside(row, check.theirs)),
        Cell("" if check.tolerance is None else f"{check.tolerance:.0%}"),
        Cell(check.verdict, tone=_TONES[check.verdict]),
    ]
    return Row(cells, check.note)


def check_blocks(results: Results, rows: list[SummaryRow], name: str, of: str) -> list[Block]:
    evidence: dict[str, list[_Checked]] = {}
    crosschecks = []
    for row in rows:
        for check in results.checks.get(row.key, []):
            if check.kind == "crosscheck":
                crosschecks.append(_crosscheck_row(results.labels, row, check))
            elif not check.against.startswith(AUDIT):
                evidence.setdefault(check.against, []).append((row, check))
    blocks: list[Block] = []
    if evidence:
        numbers = [Column(t, numeric=True) for t in ("Ours", "Checked against", "Rows that pass")]
        columns = [Column("Evidence"), *numbers, Column("Verdict")]
        caption = f"{of}: evidence. The counts are for the row named, over all its rounds."
        lines = [_evidence_row(results.labels, *entry) for entry in evidence.items()]
        blocks.append(Table(f"{name}-evidence", caption, columns, lines))
    if crosschecks:
        numbers = [Column(title, numeric=True) for title in ("Ours", "Theirs", "Tolerance")]
        columns = [Column("Operation"), Column("Tool"), *numbers, Column("Verdict")]
        caption = (
            f"{of}: against an independent tool, run alternately. The figures are each side's "
            "medians. The ratio is the median over the pairs, so it may not be their quotient."
        )
        blocks.append(Table(f"{name}-crosscheck", caption, columns, crosschecks))
    if found := causes(rows):
        text = f"While this ran, {'; '.join(cause.text for cause in found)}."
        blocks.append(Paragraph(text, "Disturbed.", "warning"))
    return blocks
