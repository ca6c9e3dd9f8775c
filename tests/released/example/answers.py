from osmeter.report.results import Results
from osmeter.report.wording import against


def _cost(results: Results) -> str:
    ours, call = results.row("my.metric"), results.row("syscall", call="getppid", state="warm")
    return f"It takes {against(ours, call, 'a system call')}"


QUESTIONS = {"How does it compare with a system call?": _cost}
