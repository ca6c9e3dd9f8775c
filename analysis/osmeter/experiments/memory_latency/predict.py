"""A load takes the time of the smallest level that the kernel says can hold the buffer."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, assumed
from osmeter.report.results import Unknown

_CYCLES = {"L1": 4, "L2": 14, "L3": 50}


def _latency(level: str, known: Known) -> Prediction:
    if level in _CYCLES:
        return Prediction(known.cycles(_CYCLES[level], f"for a typical {level} hit"))
    return Prediction(costs.ram_access(known))


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    caches = known.results.machine.cpu.data_cache_sizes()
    sizes = {f"L{level}": size for level, size in sorted(caches.items())}
    if metric == "memory.level.latency":
        return _latency(str(params["level"]), known)
    if metric == "memory.level.size":
        level = str(params["level"])
        if level not in sizes:
            raise Unknown(f"the kernel reports no {level} cache")
        return Prediction(assumed(sizes[level], "B", f"of {level}, as the kernel reports"))
    if params.get("pattern") != "random" or not sizes:
        return None
    fitting = (level for level, size in sizes.items() if int(params["size"]) <= size)
    return _latency(next(fitting, "RAM"), known)
