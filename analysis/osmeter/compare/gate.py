"""What a comparison's exit status and JUnit report tell. One that judged nothing does not pass."""

from osmeter.compare.comparison import Comparison
from osmeter.compare.row_tables import ratio_text, remarks
from osmeter.compare.rows import RowComparison
from osmeter.errors import BadInput, Finding, OsmeterError, Unjudged
from osmeter.report.junit import Case, Outcome, Suite, render_junit
from osmeter.report.wording import count, some


def _main_rows(comparison: Comparison) -> list[RowComparison]:
    """Of two bundles, the headline rows. All of a table's rows were chosen by someone."""
    bundles = comparison.a.setup and comparison.b.setup
    return [row for row in comparison.rows if row.headline and bundles] or comparison.rows


def _is_lost(comparison: Comparison, row: RowComparison) -> bool:
    """Whether A has a figure, and B's run broke before it had one."""
    b = comparison.b
    if row.a is None or b.setup is None:
        return False
    entry = b.entry(row.metric, row.params)
    return entry.status == "failed" if entry else not b.setup.manifest.complete


def _fails_strict(comparison: Comparison, row: RowComparison) -> bool:
    measured = row.a is not None or row.b is not None
    return measured and (row.verdict != "reproduced" or bool(comparison.disturbed(row)))


def _overlaid(comparison: Comparison) -> bool:
    """A table's sweep is compared by its curve, even where it shares no point with the other's."""
    from osmeter.compare.curves import curve_pictures  # matplotlib is slow to load

    return bool((comparison.a.reading or comparison.b.reading) and curve_pictures(comparison))


def exit_error(comparison: Comparison, strict: bool) -> OsmeterError | None:
    for letter, side in comparison.sides.items():
        if side.damage:
            return Finding(f"{letter}, {side.name}: {side.damage}")
    if differing := sum(row.verdict == "differs" for row in comparison.rows):
        return Finding(f"{count(differing, 'row differs', 'rows differ')}.")
    for side in comparison.sides.values():
        if side.reading and not side.entries:
            return BadInput(f"No row of {side.name} could be used. The reasons are above.")
    if not comparison.rows:
        return BadInput("There is no row to compare. Check that --only fits both sides.")
    rows = _main_rows(comparison)
    if all(row.verdict == "not comparable" for row in rows) and not _overlaid(comparison):
        return Unjudged("Nothing can be compared. Each row is listed with its reason.")
    if lost := [row.label for row in rows if _is_lost(comparison, row)]:
        return Unjudged(f"B's run broke, and has no figure for: {some(lost)}.")
    if strict and (refused := [row.label for row in rows if _fails_strict(comparison, row)]):
        return Unjudged(
            f"--strict fails these rows, which were disturbed or not reproduced: {some(refused)}."
        )
    return None


def _case(comparison: Comparison, row: RowComparison) -> Case:
    outcomes: dict[str, Outcome] = {"differs": "failure", "reproduced": "passed"}
    ratio = f"B / A is {ratio_text(row.ratio, row.margin)}" if row.ratio else ""
    text = "; ".join(filter(None, (ratio, row.reason, *remarks(comparison, row))))
    return Case(row.label, outcomes.get(row.verdict, "skipped"), row.verdict, text)


def _whole(error: OsmeterError | None) -> Suite:
    case = Case("The comparison")
    if isinstance(error, Finding):
        case = Case(case.name, "failure", "finding", str(error))
    elif error:
        case = Case(case.name, "error", "unjudged", str(error))
    return Suite("osmeter", [case])


def unjudged_junit(reason: str) -> bytes:
    return render_junit("osmeter compare", [_whole(Unjudged(reason))])


def as_junit(comparison: Comparison, strict: bool) -> bytes:
    """A test for the whole, one for each main row, and one for each other row that differs."""
    rows = _main_rows(comparison)
    rows = rows + [row for row in comparison.rows if row.verdict == "differs" and row not in rows]
    cases = [_case(comparison, row) for row in rows]
    return render_junit(
        "osmeter compare", [_whole(exit_error(comparison, strict)), Suite(comparison.title, cases)]
    )
