"""The network penalty."""

from osmeter.report.results import Results
from osmeter.report.wording import quote


def _penalty(results: Results) -> str:
    sentences = []
    for order, how in (("sequential", "In order"), ("random", "At random")):
        penalty = results.row("file.penalty", order=order)
        remote = results.row("file.read", where="remote", order=order, server_cache="cold")
        server = results.row("file.read", where="server", order=order)
        sentences.append(
            f"{how}, a block takes {quote(remote)} over the network and {quote(server)} on the "
            f"server itself; round by round, the penalty is {quote(penalty)}."
        )
    return " ".join(sentences)


QUESTIONS = {"What is the network penalty?": _penalty}
