"""One kernel entry, or two with the registers saved on the user's stack between them."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    entry = costs.system_call(known)
    if params["op"] == "install":
        return Prediction(entry, known.cycles(150, "to copy two actions under a lock"))
    if params["op"] == "null":
        return Prediction(entry, known.cycles(150, "to find the process and check permission"))
    first = known.cycles(1000, "for the exception") if params["op"] == "fault" else entry
    registers = known.cycles(800, "to save and restore the registers, vectors included")
    return Prediction(first + entry + registers, known.cycles(1000, "to queue and take the signal"))
