"""One taken branch an iteration; without optimisation the counter also passes through memory."""

from osmeter.params import Params
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    branch = known.cycles(1, "for an add and a taken branch")
    if params.get("opt") == "O0":
        return Prediction(branch, known.cycles(5, "to store the counter and load it again"))
    return Prediction(branch)
