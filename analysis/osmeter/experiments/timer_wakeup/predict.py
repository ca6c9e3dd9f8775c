"""An interrupt on an idle CPU, and one switch. No formula gives the tail."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, assumed


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if params["stat"] != "median":
        return None
    hardware = assumed(2e3, "ns", "to leave a shallow idle state")
    if known.results.machine.is_guest():
        hardware = assumed(20e3, "ns", "for the hypervisor to wake an idle virtual CPU")
    software = known.cycles(3000, "for the timer's interrupt") + costs.context_switch(known)
    if params["slack"] == "default":
        software += assumed(50e3, "ns", "of timer slack")
    return Prediction(hardware, software)
