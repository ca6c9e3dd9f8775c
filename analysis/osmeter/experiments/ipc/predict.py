"""Two wake-ups for a round trip, and two copies for each byte of a stream."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term, assumed, time_to_move

_CALL_WORK = {"pipe": (300, "in the pipe"), "unix": (800, "in the socket")}
_BUFFER_BYTES = {"pipe": 64 << 10, "unix": 208 << 10}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    kind, apart = str(params["kind"]), params["cpus"] == "different"
    call = costs.system_call(known) + known.cycles(*_CALL_WORK[kind])
    switch = costs.context_switch(known)
    if metric == "ipc.rtt":
        wake = assumed(2e3, "ns", "to wake an idle CPU") if apart else known.cycles(50, "to copy")
        return Prediction(2 * wake, 4 * call + 2 * switch)
    size, copy = int(params["bytes"]), costs.memory_rate(known, "copy")
    peak = copy / 2
    # Each side sleeps once for each full buffer.
    overhead = 2 * call + (2 * size / _BUFFER_BYTES[kind]) * switch
    rate = size / (time_to_move(size, peak).value + overhead.value) * 1e9
    return Prediction(peak, Term(rate - peak.value, f"what is lost to {overhead.formula} a write"))
