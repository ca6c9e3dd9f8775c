"""Each CPU works alone, unless threads must take turns at a lock of their process."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term

_LOCKS = {"map": "the address space", "open_close": "the table of descriptors"}


def _time_alone(op: str, known: Known) -> Term:
    call = costs.system_call(known)
    return {
        "syscall": call,
        "page_fault": costs.minor_fault(known) + known.cycles(300, "to free the page"),
        "open_close": 2 * call + known.cycles(2000, "to find, open and release the file"),
        "map": 2 * call + known.cycles(3000, "to add and remove a mapping"),
    }[op]


def predict(metric: str, params: Params, known: Known) -> Prediction:
    cpus = len(known.results.machine.measuring_cpus) or 1
    op, tasks = str(params["op"]), int(params.get("tasks", cpus))
    time = _time_alone(op, known)
    alone = Term(1e9 / time.value, f"one operation in [{time.formula}]")
    if params["kind"] == "process" or op not in _LOCKS or tasks == 1:
        return Prediction(tasks * alone)
    lost = Term((1 - tasks) * alone.value, f"one thread at a time may change {_LOCKS[op]}")
    return Prediction(tasks * alone, lost)
