"""A switch of process against a switch of thread."""

from osmeter.report.results import Results
from osmeter.report.wording import quote, ratio_text, too_close


def _process_or_thread(results: Results) -> str:
    process, thread = (
        results.row("context_switch", kind=kind, method="pipe") for kind in ("process", "thread")
    )
    return (
        f"Between processes a switch takes {quote(process)}, and between threads {quote(thread)}: "
        f"{ratio_text(process, thread)} times as long.{too_close(process, thread)}"
    )


QUESTIONS = {"How does a process switch compare with a thread switch?": _process_or_thread}
