"""What stands behind an experiment's rows, as tables or as one sentence."""

from collections import Counter
from collections.abc import Mapping

from osmeter.bundle.rows import BOUND, CheckRow, SummaryRow, Verdict
from osmeter.report import wording
from osmeter.report.document import (
    Block,
    Cell,
    Column,
    Paragraph,
    Row,
    Span,
    Table,
    marked_up,
)
from osmeter.report.labels import Labels
from osmeter.report.results import Results
from osmeter.report.status import AUDIT, VERDICT_TONES
from osmeter.units import shown_unit

_OUTCOMES: dict[Verdict, tuple[str, str]] = {  # of one, and of several
    "pass": ("passed", "passed"),
    "fail": ("failed", "failed"),
    "inconclusive": ("was inconclusive", "were inconclusive"),
    "skipped": ("was skipped", "were skipped"),
}
# Older bundles have no note to say that these are not counters. Each has its figures' unit.
_NOT_COUNTERS = {
    "steady_clock": "Hz",
    "past_last_cache": "B",
    "kernel_cache_size": "B",
    "link_speed": "B/s",
    "linear_fit": "",
    "time_wait": "",
}
_Checked = tuple[SummaryRow, CheckRow]


def _by_name(results: Results, rows: list[SummaryRow], kind: str) -> dict[str, list[_Checked]]:
    """For each counter or tool, its worst check first, and otherwise a headline row's."""
    found: dict[str, list[_Checked]] = {}
    for row in rows:
        for check in results.checks_of(row):
            if check.kind == kind and not check.against.startswith(AUDIT):
                found.setdefault(check.against, []).append((row, check))
    order = list(VERDICT_TONES)
    for checked in found.values():
        checked.sort(key=lambda pair: (order.index(pair[1].verdict), not pair[0].headline))
    return found


def _finding(row: SummaryRow, check: CheckRow) -> str:
    """A counter's `ours` is the claim, or the limit, and its `theirs` is the count."""
    if check.note or check.ours is None or check.theirs is None:
        return check.note
    unit = shown_unit(row) if check.against.startswith(BOUND) else _NOT_COUNTERS.get(check.against)
    sides = check.ours, check.theirs
    ours, theirs = (wording.rough(side, unit) if unit else wording.amount(side) for side in sides)
    if unit is not None:
        return f"found {ours}, against {theirs}"
    if ours == theirs:
        return f"counted {theirs}, as expected"
    gap, allowed = check.theirs - check.ours, (check.tolerance or 0) * check.ours
    limit = "at least " if gap > allowed else "at most " if -gap > allowed else ""
    return f"counted {theirs}, expected {limit}{ours}"


def _evidence_row(labels: Labels, against: str, checked: list[_Checked]) -> Row:
    row, check = checked[0]
    passed = sum(each.verdict == "pass" for _, each in checked)
    return Row(
        [
            Cell(against.replace("_", " "), labels.label(row)),
            Cell(_finding(row, check)),
            Cell(f"{passed:,} of {len(checked):,}"),
            Cell(check.verdict, tone=VERDICT_TONES[check.verdict]),
        ]
    )


def _quantity(labels: Labels, row: SummaryRow, check: CheckRow) -> Cell:
    other = labels.checked_as(row, check.against)
    if not other:
        return Cell(labels.label(row))
    return Cell(other[0].upper() + other[1:], f"for “{labels.label(row)}”")


def _crosscheck_row(labels: Labels, row: SummaryRow, check: CheckRow) -> Row:
    cells = [
        _quantity(labels, row, check),
        Cell(check.against),
        Cell(wording.alongside(row, check.ours)),
        Cell(wording.alongside(row, check.theirs)),
        Cell("" if check.tolerance is None else f"{check.tolerance:.0%}"),
        Cell(check.verdict, tone=VERDICT_TONES[check.verdict]),
    ]
    return Row(cells, check.note)


def check_tables(results: Results, rows: list[SummaryRow], name: str, of: str) -> list[Block]:
    blocks: list[Block] = []
    if evidence := _by_name(results, rows, "evidence"):
        columns = [Column("Evidence"), Column("Outcome"), Column("Rows that pass", numeric=True)]
        caption = f"{of}: evidence, for the row named. A count is the total of all its rounds."
        lines = [_evidence_row(results.labels, *entry) for entry in evidence.items()]
        blocks.append(Table(f"{name}-evidence", caption, [*columns, Column("Verdict")], lines))
    pairs = ((row, check) for row in rows for check in results.crosschecks(row))
    if lines := [_crosscheck_row(results.labels, *pair) for pair in pairs]:
        numbers = [Column(t, numeric=True) for t in ("Ours, beside it", "The tool's", "Tolerance")]
        columns = [Column("Quantity compared"), Column("Tool"), *numbers, Column("Verdict")]
        caption = (
            f"{of}: against an independent tool. Ours is measured again, by turns with it, so it "
            "may differ from the row's figure. The ratio is the median over the pairs."
        )
        blocks.append(Table(f"{name}-crosscheck", caption, columns, lines))
    return blocks


def _counters_clause(results: Results, rows: list[SummaryRow], finding: str) -> str:
    def worst(own: list[SummaryRow]) -> dict[str, Verdict]:
        named = _by_name(results, own, "evidence").items()
        return {name: found[0][1].verdict for name, found in named if not name.startswith(BOUND)}

    every = worst(rows)
    main = worst([row for row in rows if row.headline]) or every
    if finding and set(main.values()) == {"pass"} and "fail" not in every.values():
        return finding
    passed = sum(verdict == "pass" for verdict in every.values())
    if every and passed == len(every):
        names = ", ".join(every).replace("_", " ")
        return f"the run's own check{'s' * (passed > 1)} passed ({names})"
    clauses = [f"{passed} of {len(every)} checks passed"] * bool(passed)
    for verdict, outcome in _OUTCOMES.items():
        named = [f"“{name.replace('_', ' ')}”" for name in every if every[name] == verdict]
        if named and verdict != "pass":
            many = bool(named[1:])
            clauses.append(f"the check{'s' * many} {wording.listed(named)} {outcome[many]}")
    return "; ".join(clauses) or "no counter bears on these figures"


def _tool_clause(labels: Labels, checked: list[_Checked], cited: Span | str) -> list[str | Span]:
    # A row that is derived from another repeats its check.
    distinct = {(check.ours, check.theirs): check.verdict for _, check in checked}
    tally = Counter(distinct.values())
    row, check = next((pair for pair in checked if pair[1].theirs), checked[0])
    opening, outcome = "the cross-check", f" {_OUTCOMES[check.verdict][0]}"
    if len(distinct) > 1 and len(tally) == 1:
        opening = f"{'both' if len(distinct) == 2 else f'all {len(distinct)}'} cross-checks"
        outcome = f" {_OUTCOMES[check.verdict][1]}"
    elif len(distinct) > 1:
        parts = [f"{tally[v]} {words[tally[v] > 1]}" for v, words in _OUTCOMES.items() if tally[v]]
        opening, outcome = f"of {len(distinct)} cross-checks", f", {wording.listed(parts)}"
    if check.theirs:
        quantity = labels.checked_as(row, check.against) or labels.label(row)
        ours, theirs = (wording.alongside(row, side) for side in (check.ours, check.theirs))
        outcome += f" ({quantity}: {theirs}, against our {ours} beside it)"
    return [f"; {opening} with {check.against}", cited, outcome]


def evidence_sentence(
    results: Results, rows: list[SummaryRow], finding: str, cited: Mapping[str, Span]
) -> Paragraph:
    """`finding` is what it means that all the evidence passed."""
    measured = [row for row in rows if row.value is not None]
    first = _counters_clause(results, measured, finding)
    parts: list[str | Span] = [first[0].upper() + first[1:]]
    for tool, checked in _by_name(results, measured, "crosscheck").items():
        parts += _tool_clause(results.labels, checked, cited.get(tool, ""))
    return marked_up(*parts, ".", lead="Evidence.")
