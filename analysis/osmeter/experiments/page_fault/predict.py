"""The processor's exception and the kernel's handler, round a disk read or a page of zeros."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move


def predict(metric: str, params: Params, known: Known) -> Prediction:
    exception = known.cycles(1000, "for the exception")
    handler = known.cycles(1500, "to find a page and map it")
    page_bytes = costs.page_bytes(known)
    if params.get("kind") == "minor":
        zeroing = time_to_move(page_bytes, costs.memory_rate(known, "write"))
        return Prediction(exception + zeroing, handler)
    hardware = costs.direct_read(known, "random") + exception
    software = handler + known.cycles(3000, "to add it to the file cache")
    parts = page_bytes if metric == "page_fault.per_byte" else 1
    return Prediction(hardware / parts, software / parts)
