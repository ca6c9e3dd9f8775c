"""A switch of process against a switch of thread."""

from osmeter.report.results import Results
from osmeter.report.wording import against


def _process_or_thread(results: Results) -> str:
    process, thread = (
        results.row("context_switch", kind=kind, method="pipe") for kind in ("process", "thread")
    )
    return f"A process switch takes {against(process, thread, 'a thread switch')}"


QUESTIONS = {"How does a process switch compare with a thread switch?": _process_or_thread}
