"""A system call or two and the file system's work; and for fsync, the disk's."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction

_WORK = {
    "fstat": (1, 150, "to copy out the inode's fields"),
    "stat": (1, 600, "to look up a cached name and copy out its inode's fields"),
    "open_close": (2, 1500, "to look up a cached name, and to make and free an open file"),
    "create": (1, 20000, "to search the folder, take an inode and journal both"),
    "delete": (1, 15000, "to remove the name, free the inode and journal both"),
    "fsync": (2, 20000, "to send a write and a flush through the block layer"),
}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    calls, cycles, what = _WORK[str(params["op"])]
    entries, work = calls * costs.system_call(known), known.cycles(cycles, what)
    if params["op"] != "fsync":
        return Prediction(entries, work)
    # A disk that rotates waits for its block once. Any other answers the write and the flush.
    requests = 1 if costs.is_rotating(known) else 2
    return Prediction(requests * costs.direct_read(known, "random"), entries + work)
