"""The message crosses memory or the link twice, and the stack four times."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, time_to_move

_HEADER_BYTES = 90
_STACKS = {"tcp": (4000, "in TCP/IP"), "udp": (2500, "in UDP/IP"), "icmp": (1500, "in IP")}


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if metric != "net.rtt":
        return None
    size, proto = int(params["bytes"]), str(params["proto"])
    remote = params["path"] == "remote"
    hardware = 4 * time_to_move(size, costs.memory_rate(known, "copy"))
    if remote:
        hardware = 2 * (costs.link_delay(known) + costs.wire_time(known, size + _HEADER_BYTES))
    stack = known.cycles(*_STACKS[proto])
    # The far kernel answers a ping itself, and on loopback does so before the sender can sleep.
    calls, wakeups = (2, remote) if proto == "icmp" else (4, 2)
    software = 4 * stack + calls * costs.system_call(known)
    if wakeups:
        software += wakeups * costs.context_switch(known)
    return Prediction(hardware, software)
