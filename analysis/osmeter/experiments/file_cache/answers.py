"""The cache's size, and what outgrowing it costs."""

from osmeter.report.results import Results
from osmeter.report.wording import own_note, param_text, quote


def _knee(results: Results) -> str:
    size = results.row("file.cache.size")
    answer = f"The cache holds {quote(size)}" + (f" ({own_note(size)})." if own_note(size) else ".")
    # The two sizes round the knee are the ones that every round repeats.
    curve = sorted(
        results.rows("file.cache.read"), key=lambda row: (row.rounds, row.params["size"])
    )
    within = [row for row in curve if int(row.params["size"]) <= (size.value or 0)]
    beyond = [row for row in curve if row not in within]
    if within and beyond:
        below, above = (param_text("size", rows[-1].params["size"]) for rows in (within, beyond))
        answer += (
            f" A block takes {quote(within[-1])} in a working set of {below}, which fits, and "
            f"{quote(beyond[-1])} in one of {above}."
        )
    return answer


QUESTIONS = {"How large is the file cache?": _knee}
