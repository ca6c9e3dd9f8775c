"""Readers queue for a device that serves only so many at once, and for the CPUs."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import NONE, Known, Prediction

_SSD_READS_AT_ONCE = 8


def predict(metric: str, params: Params, known: Known) -> Prediction:
    readers, rotating = int(params["readers"]), costs.is_rotating(known)
    # Several readers make a disk's head seek even when each reads in order.
    alone = costs.direct_read(known, "random" if rotating and readers > 1 else params["order"])
    hardware = max(1, readers / (1 if rotating else _SSD_READS_AT_ONCE)) * alone
    ahead = (readers - 1) // max(len(known.results.machine.measuring_cpus), 1)
    return Prediction(hardware, ahead * costs.context_switch(known) if ahead else NONE)
