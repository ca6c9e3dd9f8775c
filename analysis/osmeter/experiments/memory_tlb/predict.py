"""Typical sizes and costs of today's server cores, which the kernel does not report."""

from osmeter.params import Params
from osmeter.report.prediction import Known, Prediction, assumed

_ENTRIES = {"L1": 64, "L2": 2048}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    machine, level = known.results.machine, str(params.get("level"))
    if metric == "memory.tlb.reach":
        page = assumed(machine.memory.page_bytes or 4096, "B", "in a page")
        return Prediction(_ENTRIES[level] * page)
    if metric != "memory.tlb":
        return None
    lookup = known.cycles(7, "to look in the second level")
    if level == "L1":
        return Prediction(lookup)
    entry = known.cycles(30, "to read a table's entry from the caches")
    # The upper levels of the tables are in the walker's own caches. A guest's host has tables too.
    return Prediction(lookup + (2 if machine.is_guest() else 1) * entry)
