"""A call and a return, and the moves that put the arguments where the callee expects them."""

from osmeter.params import Params
from osmeter.report.prediction import NONE, Known, Prediction

_REGISTER_ARGUMENTS = {"x86_64": 6, "aarch64": 8}
_COPIED_BYTES_PER_CYCLE = 16


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    unoptimised = params.get("opt") == "O0"
    each = known.cycles(0.25, "to set a register")
    if unoptimised:
        each = known.cycles(1, "to spill an argument and load it again")
    if metric == "call.per_arg":
        return Prediction(NONE, each)
    jump = known.cycles(3, "for the call and the return")
    if metric == "call.struct":
        copy = int(params["bytes"]) / _COPIED_BYTES_PER_CYCLE
        how = f"to copy the structure, {_COPIED_BYTES_PER_CYCLE} B a cycle"
        return Prediction(jump, known.cycles(copy, how))
    count = int(params["args"])
    stacked = count - _REGISTER_ARGUMENTS.get(known.results.machine.architecture or "", 6)
    parts = [count * each] if count else []
    parts += [stacked * known.cycles(1, "to pass one on the stack")] if stacked > 0 else []
    parts += [known.cycles(2, "for a stack frame")] if unoptimised else []
    return Prediction(jump, sum(parts[1:], parts[0]) if parts else NONE)
