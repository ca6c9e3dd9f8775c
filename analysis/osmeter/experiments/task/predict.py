"""Fresh pages for the kernel's records of the task, and the work of filling them in."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

# For each kind: system calls made, pages written, and cycles of the kernel's own work.
_KINDS = {
    "thread": (3, 6, 20_000, "to map a stack and set up the task"),
    "process": (1, 20, 100_000, "to copy the mappings, page tables and descriptors"),
    "exec": (4, 40, 400_000, "to make a process, load the program and fault it in"),
}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if params.get("kind") not in _KINDS:
        return None
    calls, pages, cycles, work = _KINDS[str(params["kind"])]
    hardware = time_to_move(pages * costs.BLOCK_BYTES, costs.memory_rate(known, "write"))
    software = calls * costs.system_call(known) + known.cycles(cycles, work)
    if params.get("until") != "returned":
        software += costs.context_switch(known)
    if params.get("until") == "reaped":
        software += known.cycles(cycles / 2, "to take it apart") + costs.context_switch(known)
    return Prediction(hardware, software)
