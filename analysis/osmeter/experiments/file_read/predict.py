"""The device's rated time for a block, and the kernel's path to it and back."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    path = known.cycles(10_000, "in the file system, the block layer and the interrupt")
    software = costs.system_call(known) + path + 2 * costs.context_switch(known)
    return Prediction(costs.disk_read(known, params["order"]), software)
