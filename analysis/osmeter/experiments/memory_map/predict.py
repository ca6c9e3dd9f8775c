"""A system call that edits the list of mappings, and then work for each page."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

_HUGE_BYTES = 2 << 20
_CYCLES_FOR_A_PAGE = {"protect": (15, "to change an entry"), "unmap": (150, "to free a page")}


def predict(metric: str, params: Params, known: Known) -> Prediction:
    op, size = str(params["op"]), int(params["size"])
    always_huge = known.results.machine.memory.transparent_huge_pages == "always"
    pages = size // (
        _HUGE_BYTES if always_huge and size >= _HUGE_BYTES else costs.page_bytes(known)
    )
    hardware, software = costs.system_call(known), known.cycles(1000, "to edit the mappings")
    if op == "map":
        hardware += time_to_move(size, costs.memory_rate(known, "write"))
        software += pages * known.cycles(2500, "for a fault")
    elif op in _CYCLES_FOR_A_PAGE:
        hardware += known.cycles(500, "to flush the TLB")
        software += pages * known.cycles(*_CYCLES_FOR_A_PAGE[op])
    return Prediction(hardware, software)
