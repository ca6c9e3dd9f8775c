"""The processor's exception, and the pages that the handler maps, copies or zeroes."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

_WINDOW_BYTES = 64 << 10
_ENTRY_BYTES = 8


def predict(metric: str, params: Params, known: Known) -> Prediction:
    exception, page = known.cycles(1000, "for the exception"), costs.page_bytes(known)
    if params["kind"] == "cached":
        around = _WINDOW_BYTES // page * known.cycles(80, "for each page that it maps")
        return Prediction(exception, known.cycles(1000, "to find the file's pages") + around)
    handler = known.cycles(1500, "to find a page and map it")
    if params["kind"] == "cow":
        copying = time_to_move(page, costs.memory_rate(known, "copy"))
        return Prediction(exception + copying + known.cycles(500, "to flush the TLB"), handler)
    huge_bytes = page // _ENTRY_BYTES * page  # what one page table covers
    return Prediction(
        exception + time_to_move(huge_bytes, costs.memory_rate(known, "write")), handler
    )
