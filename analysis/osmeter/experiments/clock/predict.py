"""The clocks run at the rate that the processor is rated for."""

from osmeter.params import Params
from osmeter.report.prediction import Known, Prediction, assumed, stated
from osmeter.report.results import Unknown


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    machine = known.results.machine
    # An AArch64 counter has a crystal of its own.
    if params.get("clock") == "counter" and machine.architecture != "x86_64":
        return None
    if noted := known.results.notes.hardware.get("cpu_clock"):
        return Prediction(stated(noted, "rated clock"))
    if params.get("clock") == "core" and machine.cpu.max_hz:
        return Prediction(assumed(machine.cpu.max_hz, "Hz", "highest rated clock"))
    if not machine.cpu.base_hz:
        raise Unknown("the machine reports no rated clock; the notes can give cpu_clock")
    return Prediction(assumed(machine.cpu.base_hz, "Hz", "rated clock"))
