"""A process against a thread."""

from osmeter.report.results import Results
from osmeter.report.wording import against


def _process_or_thread(results: Results) -> str:
    process, thread = (
        results.row("task.create", kind=kind, until="started") for kind in ("process", "thread")
    )
    return f"Until it first runs, a process takes {against(process, thread, 'a thread')}"


QUESTIONS = {"How does creating a process compare with creating a thread?": _process_or_thread}
