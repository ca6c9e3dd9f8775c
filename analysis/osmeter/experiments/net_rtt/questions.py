"""TCP against ping, and loopback against remote."""

from contextlib import suppress

from osmeter.report.results import Results, Unknown
from osmeter.report.wording import against


def _on(results: Results, path: str, where: str) -> str:
    tcp, icmp = (results.row("net.rtt", path=path, proto=proto) for proto in ("tcp", "icmp"))
    return f"{where}, TCP takes {against(tcp, icmp, 'ICMP')}"


def _tcp_or_ping(results: Results) -> str:
    answer = _on(results, "loopback", "On loopback")
    with suppress(Unknown):
        answer += " " + _on(results, "remote", "To the server")
    return answer


def _loopback_or_remote(results: Results) -> str:
    remote, local = (results.row("net.rtt", path=p, proto="tcp") for p in ("remote", "loopback"))
    return (
        f"A TCP round trip to the server takes {against(remote, local, 'loopback')} "
        "Loopback has the same software and no link."
    )


QUESTIONS = {
    "How does TCP compare with ping?": _tcp_or_ping,
    "How does the remote round trip compare with loopback?": _loopback_or_remote,
}
