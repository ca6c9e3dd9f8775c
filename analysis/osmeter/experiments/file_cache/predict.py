"""The cache is the memory that nothing else needs. What does not fit is read from the disk."""

import math

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term, assumed, time_to_move
from osmeter.report.results import Unknown
from osmeter.report.wording import rough

_RECORD_SHARE = 0.02


def _size(params: Params, known: Known) -> Prediction:
    machine, parameters = known.results.machine, known.results.parameters
    memory, planned = machine.memory, parameters.series.get(machine.host, {}).get("file_cache", [])
    if "beside" in params:
        windows = (int(series["window"]) for series in planned if "window" in series)
        if window := next(windows, None):
            return Prediction(assumed(window, "B", "that the memory hog leaves"))
        raise Unknown("the size of the memory hog is unknown")
    # The first method's rows do not name the limit that they were found under.
    own = (int(series["limit"]) for series in planned if series.get("scope") == "limit")
    given = int(params.get("limit", 0)) or parameters.cache_limit_bytes or next(own, None)
    limit = min(filter(None, [given, memory.limit_bytes]), default=None)
    if limit and limit < (memory.total_bytes or math.inf):
        records = Term(-_RECORD_SHARE * limit, f"{_RECORD_SHARE:.0%} for the kernel's own records")
        return Prediction(assumed(limit, "B", "memory limit"), records)
    if not (memory.total_bytes and memory.available_bytes):
        raise Unknown("the machine's memory is unknown")
    used = memory.total_bytes - memory.available_bytes
    in_use = Term(-used, f"{rough(used, 'B')} in use by the kernel and other programs")
    return Prediction(assumed(memory.total_bytes, "B", "of RAM"), in_use)


def predict(metric: str, params: Params, known: Known) -> Prediction:
    cache = _size(params, known)
    if metric == "file.cache.size":
        return cache
    hardware = time_to_move(costs.BLOCK_BYTES, costs.memory_rate(known, "copy"))
    missed = 1 - cache.value / int(params["size"])
    if missed > 0:
        hardware += round(missed, 3) * costs.direct_read(known, "random")
    return Prediction(hardware, costs.system_call(known) + known.cycles(500, "to find the page"))
