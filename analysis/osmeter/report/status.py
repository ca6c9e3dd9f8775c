"""A row's status and its checks in words: the bundle's own, and the same in every view."""

from collections import Counter
from collections.abc import Iterable

from osmeter.bundle.rows import BOUND, CheckRow, SummaryRow, Verdict
from osmeter.report.disturbances import is_disturbed
from osmeter.report.document import Cell, Tone

AUDIT = "audit."  # these checks are about other load on the machine, and support no row
TONES: dict[str, Tone] = {
    "ok": "good",
    "disturbed": "warning",
    "suspect": "warning",
    "failed": "bad",
    "skipped": "muted",
}
VERDICT_TONES: dict[Verdict, Tone] = {  # from the worst to the best
    "fail": "bad",
    "inconclusive": "warning",
    "skipped": "muted",
    "pass": "good",
}


def status_of(row: SummaryRow) -> str:
    return "disturbed" if row.status == "ok" and is_disturbed(row) else row.status


def tally(rows: Iterable[SummaryRow]) -> str:
    counts = Counter(map(status_of, rows))
    return ", ".join(f"{counts[status]:,} {status}" for status in TONES if counts[status])


def lack_of_evidence(checks: list[CheckRow]) -> str:
    """Empty once a counter or a tool has passed a row, and no counter leaves it in doubt. A tool
    that was too noisy to judge takes nothing away."""
    own = [check for check in checks if not check.against.startswith((AUDIT, BOUND))]
    if any((check.kind, check.verdict) == ("evidence", "inconclusive") for check in own):
        return "evidence inconclusive"
    return "" if any(check.verdict == "pass" for check in own) else "no evidence"


def status_cell(row: SummaryRow, checks: list[CheckRow]) -> Cell:
    status = status_of(row)
    also = "disturbed" if status != "disturbed" and is_disturbed(row) else ""
    return Cell(status, lack_of_evidence(checks) if status == "ok" else also, TONES[status])
