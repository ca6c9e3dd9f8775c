"""Setup, teardown and close, with both kernels' counts of the connections."""

from collections.abc import Iterator
from operator import itemgetter

from osmeter.derive.evidence import attest, expect, unavailable
from osmeter.derive.figure import Figure, figure_of
from osmeter.derive.measured import Measured


def derive(measured: Measured) -> Iterator[Figure]:
    for series in measured.ours():
        for step in ("setup", "teardown", "close"):
            figure = figure_of(series, f"net.{step}", series.pick("path"), itemgetter(f"{step}_ns"))
            _check_opens(figure)
            if step == "setup" and figure.samples:
                _check_ports(figure, measured.spec.tolerances["time_wait"])
            yield figure


def _check_opens(figure: Figure) -> None:
    connections = itemgetter("connections")
    unseen = "the peer did not accept every connection"
    expect(figure, "accepted", connections, relation="at least", otherwise=unseen)
    for counter, side in (("active_opens", "client"), ("passive_opens", "server")):
        if all(counter in sample for sample in figure.samples):
            # Other programs' connections are counted too.
            missing = f"the {side}'s kernel did not open that many connections"
            expect(figure, counter, connections, relation="at least", otherwise=missing)
        else:
            unavailable(figure, counter, f"the {side} has no /proc/net/snmp")


def _check_ports(figure: Figure, most: float) -> None:
    if not all("ports" in sample for sample in figure.samples):
        unavailable(figure, "time_wait", "this host does not report how many ports are in use")
        return
    worst = max(figure.samples, key=lambda s: s["time_wait"] / s["ports"])
    held, ports = worst["time_wait"], worst["ports"]
    attest(
        figure,
        "time_wait",
        held <= most * ports,
        ours=held,
        theirs=ports,
        tolerance=most,
        otherwise=f"closed connections held {held:,.0f} of {ports:,.0f} ports, so connect() had "
        "to search for one; wait a minute, or widen net.ipv4.ip_local_port_range",
        remark=f"closed connections held at most {held:,.0f} of {ports:,.0f} ports",
    )
