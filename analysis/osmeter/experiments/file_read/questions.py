"""Sequential against random."""

from osmeter.report.results import Results
from osmeter.report.wording import against


def _sequential(results: Results) -> str:
    random, ordered = (
        results.row("file.read", where="local", order=order) for order in ("random", "sequential")
    )
    return (
        f"A block read at random takes {against(random, ordered, 'one read in order')} "
        "The order is the file's, not the medium's: the file system, a virtual disk and a flash "
        "translation layer may each place neighbouring blocks apart."
    )


QUESTIONS = {"Is sequential access really sequential?": _sequential}
