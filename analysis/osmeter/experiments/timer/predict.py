"""A fenced read of the counter, and the C library's work to turn it into a time."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction

_CLOCKS_READ_IN_KERNEL = ("hpet", "acpi_pm", "jiffies")


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if metric != "timer.read":
        return None
    read = known.cycles(25, "to read the counter") + known.cycles(20, "for its fences")
    if params.get("clock") == "counter":
        return Prediction(read)
    convert = known.cycles(25, "to call the vDSO and scale the ticks")
    if known.results.machine.clocksource in _CLOCKS_READ_IN_KERNEL:
        convert += costs.system_call(known)
    return Prediction(read, convert)
