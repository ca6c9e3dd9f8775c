"""Two changes of privilege, the kernel's entry code, and the work of the call itself."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction

_WORK = {
    "getppid": (20, "to find the parent"),
    "getpid": (10, "to find the process"),
    "getcwd": (300, "to walk the path and copy it out"),
    "dup": (100, "to take a free descriptor"),
    "pipe": (3000, "to allocate an inode, two files and their buffers"),
}
_COLD_LINES = 8


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if params.get("call") not in _WORK:
        return None
    hardware = known.cycles(100, "to enter and leave the kernel")
    if "PTI" in known.results.machine.mitigations.get("meltdown", ""):
        hardware += known.cycles(400, "to change page tables twice, against Meltdown")
    if params.get("state") == "first":
        hardware += _COLD_LINES * costs.ram_access(known)
    entry = known.cycles(100, "to save registers and dispatch")
    return Prediction(hardware, entry + known.cycles(*_WORK[str(params["call"])]))
