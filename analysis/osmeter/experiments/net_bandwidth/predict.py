"""The link less its headers, or one core's copying less the cost of each call if that is slower."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term, time_to_move
from osmeter.report.wording import rough

_PEAK_PAYLOAD_BYTES = 1 << 20
_TCP_IP_HEADER_BYTES = 52
_ETHERNET_FRAMING_BYTES = 38
_SEGMENT_BYTES = 1 << 16


def _processor_bound(payload_bytes: int, known: Known) -> tuple[Term, float, str]:
    copy = costs.memory_rate(known, "copy")
    segments = -(-payload_bytes // _SEGMENT_BYTES)
    call = costs.system_call(known) + segments * known.cycles(4000, "in TCP/IP")
    rate = payload_bytes / (time_to_move(payload_bytes, copy).value + call.value) * 1e9
    return copy, rate, f"each {rough(payload_bytes, 'B')} written also takes {call.formula}"


def predict(metric: str, params: Params, known: Known) -> Prediction:
    limit, rate, why = _processor_bound(int(params.get("payload", _PEAK_PAYLOAD_BYTES)), known)
    if params["path"] == "remote":
        limit, mtu = costs.link_rate(known), known.results.machine.link.mtu or 1500
        data, frame = mtu - _TCP_IP_HEADER_BYTES, mtu + _ETHERNET_FRAMING_BYTES
        if limit.value * data / frame < rate:
            rate, why = limit.value * data / frame, f"a frame of {frame} B carries {data} B of data"
    return Prediction(limit, Term(rate - limit.value, why))
