"""The time of a block against the readers."""

from osmeter.report.results import Results
from osmeter.report.wording import count, quote, ratio_text


def _growth(results: Results) -> str:
    sentences = []
    for order, how in (("sequential", "In order"), ("random", "At random")):
        alone = results.row("file.contention", readers=1, order=order, files="separate")
        rows = results.rows("file.contention", order=order, files="separate")
        most = max(rows, key=lambda row: row.params["readers"])
        readers = int(most.params["readers"])
        sentences.append(
            f"{how}, a block takes {quote(alone)} alone and {quote(most)} among "
            f"{count(readers, 'reader')}, who together read {ratio_text(alone, most, readers)} "
            "times as fast as one."
        )
    return " ".join(sentences)


QUESTIONS = {"How does the time per block grow with the readers?": _growth}
