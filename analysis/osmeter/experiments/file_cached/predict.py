"""One copy, and the work of finding each page in the cache."""

import math

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction

_BYTES_PER_CYCLE = 16
_PAGE_WORK = {"read": (100, "to find a page"), "write": (600, "to lock a page and keep it dirty")}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    size = int(params["bytes"])
    copy = known.cycles(size / _BYTES_PER_CYCLE, f"to copy, at {_BYTES_PER_CYCLE} B a cycle")
    pages = math.ceil(size / costs.BLOCK_BYTES) * known.cycles(*_PAGE_WORK[str(params["op"])])
    return Prediction(copy, costs.system_call(known) + known.cycles(300, "in the file") + pages)
