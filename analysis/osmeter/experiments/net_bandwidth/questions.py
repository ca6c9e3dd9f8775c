"""Bandwidth against the link, and loopback against remote."""

from osmeter.report import costs
from osmeter.report.prediction import Known
from osmeter.report.results import Results
from osmeter.report.wording import against, exact, quote, ratio_text


def _against_the_link(results: Results) -> str:
    peak = results.row("net.bandwidth.peak", path="remote")
    link = costs.link_rate(Known(results))
    share = ratio_text(peak, exact(link.value), 100)
    return f"The peak of {quote(peak)} is {share}% of the {link.formula}."


def _loopback_or_remote(results: Results) -> str:
    local, remote = (results.row("net.bandwidth.peak", path=p) for p in ("loopback", "remote"))
    return f"Loopback peaks at {against(local, remote, 'the path to the server')}"


QUESTIONS = {
    "How close does TCP come to the link's speed?": _against_the_link,
    "How does remote bandwidth compare with loopback?": _loopback_or_remote,
}
