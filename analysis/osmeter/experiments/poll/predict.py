"""select and poll ask every socket. epoll asks only those on its list of ready ones."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    asks_one = (params["call"], params["ready"]) == ("epoll", "one")
    asked = (1 if asks_one else int(params["fds"])) * known.cycles(50, "to ask a socket")
    return Prediction(costs.system_call(known), known.cycles(200, "to set up") + asked)
