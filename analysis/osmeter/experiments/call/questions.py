"""The cost of an argument."""

from osmeter.report.results import Results
from osmeter.report.wording import in_cycles, interval_text, with_unit


def _per_argument(results: Results) -> str:
    sentences = []
    for row in results.rows("call.per_arg") or [results.row("call.per_arg")]:
        where = f"At -{row.params['opt']}, each" if "opt" in row.params else "Each"
        sentences.append(f"{where} argument adds {in_cycles(row)}.")
        if row.low is not None and row.high is not None and row.low <= 0 <= row.high:
            interval = with_unit(row, interval_text(row))
            sentences.append(f"Its interval, {interval}, cannot tell that from nothing.")
    return " ".join(sentences)


QUESTIONS = {"What does an argument cost?": _per_argument}
