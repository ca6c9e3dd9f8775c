"""A round trip that carries one block, the server's disk when cold, and NFS at both ends."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction

_READAHEAD_BLOCKS = 32


def predict(metric: str, params: Params, known: Known) -> Prediction | None:
    if params.get("where") == "server":
        return None
    trip = known.measured("net.rtt", path="remote", proto="tcp")
    hardware = trip + costs.wire_time(known, costs.BLOCK_BYTES)
    software = 2 * known.cycles(20_000, "in NFS and RPC") + 2 * costs.context_switch(known)
    if params.get("server_cache") == "cold":
        # The server's disk is taken to be like the client's. The server reads ahead.
        blocks = _READAHEAD_BLOCKS if params["order"] == "sequential" else 1
        hardware += costs.direct_read(known, params["order"]) / blocks
    return Prediction(hardware, software)
