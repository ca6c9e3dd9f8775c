"""Swapping registers and, between processes, address spaces; and the scheduler's choice."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    hardware = known.cycles(300, "to save and restore registers")
    if params.get("kind") == "process":
        hardware += known.cycles(600, "to change page tables and refill the TLB")
    software = known.cycles(1000, "for the scheduler to choose")
    if params.get("method") == "yield":
        software += costs.system_call(known)
    else:
        software += known.cycles(1000, "to put one task to sleep and wake the other")
    if metric == "context_switch":
        return Prediction(hardware, software)
    if metric == "switch.round_trip":
        transfer = costs.system_call(known) + known.cycles(300, "in the pipe")
        return Prediction(2 * hardware, 2 * software + 4 * transfer)
    return None
