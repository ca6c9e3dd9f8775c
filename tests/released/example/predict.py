from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    hardware = known.cycles(300, "to take the interrupt")
    return Prediction(hardware, 2 * costs.system_call(known))
