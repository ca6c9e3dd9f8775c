"""On a quiet CPU the noise is the scheduler's tick. No formula gives the longest gap."""

from osmeter.params import Params
from osmeter.report.prediction import NONE, Known, Prediction, Term, assumed


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    machine = known.results.machine
    if params["stat"] == "max":
        return None
    tick = known.cycles(8000, "for a tick")
    exits = assumed(5e3, "ns", "in the hypervisor") if machine.is_guest() else NONE
    if params["stat"] == "p99":
        return Prediction(exits, tick)

    tickless = "nohz_full=" in (machine.kernel_cmdline or "")
    hz, often = (1, "once a second, under nohz_full") if tickless else (250, "250 times a second")

    def each_second(term: Term) -> Term:
        return Term(term.value * hz / 1e9, f"{term.formula}, {often}") if term.value else NONE

    return Prediction(each_second(exits), each_second(tick))
