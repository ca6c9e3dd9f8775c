"""One round trip, and the kernel's work to make or unmake a socket at each end."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import NONE, Known, Prediction


def predict(metric: str, params: Params, known: Known) -> Prediction:
    call = costs.system_call(known)
    if metric == "net.close":
        return Prediction(NONE, call + known.cycles(8000, "to send FIN and release the socket"))
    # The far kernel answers SYN as it answers a ping, but a process must wake to answer FIN.
    if metric == "net.setup":
        trip = known.measured("net.rtt", path=params["path"], proto="icmp")
        return Prediction(trip, call + 2 * known.cycles(10_000, "to set up a socket"))
    trip = known.measured("net.rtt", path=params["path"], proto="tcp")
    return Prediction(trip, 2 * known.cycles(5000, "to release a socket"))
