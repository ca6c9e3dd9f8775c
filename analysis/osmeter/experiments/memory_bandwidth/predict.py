"""Each core keeps only so many lines in flight, until the memory bus is the limit."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term, assumed
from osmeter.report.results import Unknown

_CHANNEL_BYTES_PER_S = 25.6e9  # DDR4-3200
_CORES_PER_CHANNEL = 6


def _bus(known: Known) -> Term:
    try:
        return costs.memory_bus(known)
    except Unknown:
        channels = max(2, (known.results.machine.cpu.cores or 0) // _CORES_PER_CHANNEL)
        return channels * assumed(_CHANNEL_BYTES_PER_S, "B/s", "for a typical memory channel")


def predict(metric: str, params: Params, known: Known) -> Prediction:
    threads = params.get("threads", 1)
    count = threads if isinstance(threads, int) else len(known.results.machine.measuring_cpus)
    limit = min(max(count, 1) * costs.core_bandwidth(known), _bus(known), key=lambda t: t.value)
    # The peak is taken to use non-temporal stores, which write a line without reading it first.
    reads_first = not str(params.get("kernel", "_nt")).endswith("_nt")
    op = params.get("op")
    crossings = 1 if op == "read" else 1 + (op == "copy") + reads_first
    if crossings == 1:
        return Prediction(limit)
    lost = -limit.value * (1 - 1 / crossings)
    return Prediction(limit, Term(lost, f"each byte counted crosses the bus {crossings} times"))
