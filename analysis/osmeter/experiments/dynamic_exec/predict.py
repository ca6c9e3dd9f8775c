"""A new process and its end, and between them the dynamic loader's calls, faults and look-ups."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

_PAGES_WRITTEN, _FAULTS, _SYSTEM_CALLS = 70, 60, 30


def predict(metric: str, params: Params, known: Known) -> Prediction:
    hardware = time_to_move(_PAGES_WRITTEN * costs.BLOCK_BYTES, costs.memory_rate(known, "write"))
    software = (
        known.cycles(600_000, "to make a process, load the program and take it apart")
        + known.cycles(300_000, "to find, map and link the C library")
        + _FAULTS * costs.minor_fault(known)
        + _SYSTEM_CALLS * costs.system_call(known)
        + 2 * costs.context_switch(known)
    )
    return Prediction(hardware, software)
