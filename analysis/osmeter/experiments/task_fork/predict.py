"""Page tables to allocate and fill, and a record to copy for each mapping."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

_ENTRY_BYTES = 8
_OWN_PAGES = 20  # for the task's records, its kernel stack and its upper tables


def predict(metric: str, params: Params, known: Known) -> Prediction:
    pages = int(params["resident"]) // costs.page_bytes(known)
    written_bytes = _OWN_PAGES * costs.BLOCK_BYTES + pages * _ENTRY_BYTES
    software = known.cycles(50_000, "to make the task") + pages * known.cycles(30, "for each page")
    if "mappings" in params:
        software += int(params["mappings"]) * known.cycles(500, "for each mapping")
    return Prediction(time_to_move(written_bytes, costs.memory_rate(known, "write")), software)
