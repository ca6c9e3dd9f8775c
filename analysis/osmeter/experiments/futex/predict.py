"""A system call and a hash look-up; for a hand-off, two of them and a switch."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    entry, look_up = costs.system_call(known), known.cycles(80, "to find the futex's hash bucket")
    if params["op"] == "wake_none":
        return Prediction(entry, look_up)
    locked = look_up + known.cycles(80, "to lock it")
    if params["op"] == "wait_changed":
        return Prediction(entry, locked)
    return Prediction(2 * entry, 2 * locked + costs.context_switch(known))
