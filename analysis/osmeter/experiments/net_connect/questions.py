"""Connections on loopback against those to the server."""

from osmeter.report.results import Results
from osmeter.report.wording import against


def _loopback_or_remote(results: Results) -> str:
    sentences = []
    for step in ("setup", "teardown"):
        remote, local = (results.row(f"net.{step}", path=p) for p in ("remote", "loopback"))
        sentences.append(f"With the server, {step} takes {against(remote, local, 'loopback')}")
    return " ".join(sentences)


QUESTIONS = {"How does a remote connection compare with loopback?": _loopback_or_remote}
