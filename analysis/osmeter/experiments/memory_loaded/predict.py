"""Readers queue at the memory controllers once they can ask for more than the bus carries."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term
from osmeter.report.results import Unknown


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if metric != "memory.latency.loaded":
        return None
    readers = int(params.get("threads", len(known.results.machine.measuring_cpus))) - 1
    idle = costs.ram_access(known)
    try:
        use = readers * costs.memory_rate(known, "read").value / costs.memory_bus(known).value
    except Unknown:
        use = readers / max(2, known.results.machine.cpu.cores or 0) * 2  # half the cores fill it
    if use <= 1:
        return Prediction(idle)
    # Little's law: with the bus full, the wait grows as the loads in flight do.
    queue = Term(idle.value * (use - 1), f"queueing, as the readers ask {use:.1f} times the bus")
    return Prediction(idle + queue)
