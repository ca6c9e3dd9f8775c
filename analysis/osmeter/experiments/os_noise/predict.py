"""On a quiet CPU the noise is the scheduler's tick. No formula gives the longest gap."""

from osmeter.params import Params
from osmeter.report.prediction import NONE, Known, Prediction, Term, assumed

_USUAL_HZ = 250


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    machine = known.results.machine
    if params["stat"] == "max" or "nohz_full=" in (machine.kernel_cmdline or ""):
        return None
    tick = known.cycles(8000, "for a tick")
    exits = assumed(5e3, "ns", "in the hypervisor") if machine.is_guest() else NONE
    if params["stat"] == "p99":
        return Prediction(exits, tick)

    def each_second(term: Term) -> Term:
        often = Term(term.value * _USUAL_HZ / 1e9, f"{term.formula}, {_USUAL_HZ} times a second")
        return often if term.value else NONE

    return Prediction(each_second(exits), each_second(tick))
