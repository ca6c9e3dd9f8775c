"""Another node's memory is a link's round trip further away."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, assumed


def predict(metric: str, params: Params, known: Known) -> Prediction:
    local = costs.ram_access(known)
    if params.get("cpu_node") == params.get("memory_node"):
        return Prediction(local)
    if known.results.machine.cpu.sockets == 1:
        return Prediction(local + assumed(15, "ns", "to reach another part of the chip"))
    return Prediction(local + assumed(70, "ns", "to cross a typical link between sockets"))
