"""A system call against a procedure call, and against its own first use."""

from osmeter.report.results import Results
from osmeter.report.wording import against


def _against_a_procedure(results: Results) -> str:
    system = results.row("syscall", call="getppid", state="warm")
    procedure = results.row("call.args", args=0, opt="O2")
    return f"getppid takes {against(system, procedure, 'a call with no arguments')}"


def _first(results: Results) -> str:
    first, warm = (results.row("syscall", call="getppid", state=s) for s in ("first", "warm"))
    return f"The first getppid takes {against(first, warm, 'a warm one')}"


QUESTIONS = {
    "How does a system call compare with a procedure call?": _against_a_procedure,
    "What does the first call cost?": _first,
}
