"""The cache's size, and what outgrowing it costs."""

from osmeter.report.results import Results
from osmeter.report.wording import own_note, param_text, quote


def _knee(results: Results) -> str:
    # Of several rows, the one with params is the search that the curve belongs to.
    sizes = results.rows("file.cache.size") or [results.row("file.cache.size")]
    size, timed = (pick(sizes, key=lambda row: len(row.params)) for pick in (min, max))
    if "check" in size.params:
        limit = param_text("limit", size.params["limit"])
        answer = (
            "The machine's cache was not measured. As a known-answer check, the search ran under "
            f"a memory limit of {limit}, and found {quote(size)}."
        )
    else:
        note = own_note(size)
        answer = f"The cache holds {quote(size)}" + (f" ({note})." if note else ".")
    # The two sizes round the knee are the ones that every round repeats.
    curve = sorted(
        results.rows("file.cache.read"), key=lambda row: (row.rounds, row.params["size"])
    )
    within = [row for row in curve if int(row.params["size"]) <= (timed.value or 0)]
    beyond = [row for row in curve if row not in within]
    if within and beyond:
        below, above = (param_text("size", rows[-1].params["size"]) for rows in (within, beyond))
        answer += (
            f" A block takes {quote(within[-1])} in a working set of {below}, which fits, and "
            f"{quote(beyond[-1])} in one of {above}."
        )
    return answer


QUESTIONS = {"How large is the file cache?": _knee}
