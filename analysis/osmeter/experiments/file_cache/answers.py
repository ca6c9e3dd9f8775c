"""The cache's size, and what outgrowing it costs."""

from osmeter.report.results import Results
from osmeter.report.wording import own_note, param_text, quote


def _knee(results: Results) -> str:
    size = results.row("file.cache.size")
    answer = f"The cache holds {quote(size)}" + (f" ({own_note(size)})." if own_note(size) else ".")
    curve = sorted(results.rows("file.cache.read"), key=lambda row: row.params["size"])
    within = [row for row in curve if int(row.params["size"]) <= (size.value or 0)]
    if within and within[-1] is not curve[-1]:
        largest = param_text("size", curve[-1].params["size"])
        answer += (
            f" A block takes {quote(within[-1])} while the working set fits, and "
            f"{quote(curve[-1])} at {largest}."
        )
    return answer


QUESTIONS = {"How large is the file cache?": _knee}
