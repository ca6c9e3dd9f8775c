"""A handover is two requests through the shared cache: to own the line, and to read it back."""

from osmeter.params import Params
from osmeter.report.prediction import Known, Prediction
from osmeter.report.results import Unknown


def predict(metric: str, params: Params, known: Known) -> Prediction:
    try:
        request = known.measured("memory.level.latency", level="L3")
    except Unknown:
        request = known.cycles(60, "to reach the shared cache")
    return Prediction(2 * request, known.cycles(20, "to leave the spinning loop"))
