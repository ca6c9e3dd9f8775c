"""Writes tonight's files. Every one is written whatever happened, so none is left from before."""

import dataclasses
import json
from pathlib import Path

from osmeter.bundle.writing import write_atomically
from osmeter.history.as_json import as_json
from osmeter.history.document import compose
from osmeter.history.junit import as_junit
from osmeter.history.nightly import dashboards
from osmeter.history.nightly.result import NightlyResult
from osmeter.report.document import Document
from osmeter.report.markdown import render_markdown
from osmeter.report.page import write_page

MAX_SUMMARY_BYTES = 1000 * 1024  # GitHub drops a step's whole summary beyond 1 MiB
_CUT = b"\n\nThe rest is too long for a job summary. It is in index.html.\n"


def document_of(tonight: NightlyResult, brief: bool) -> Document:
    history = tonight.history
    document = compose(history, tonight.verdict, brief)
    bundle = f"Bundle {history.current[0].nights[-1].bundle}" if history.current else ""
    return dataclasses.replace(document, title="osmeter nightly", subtitle=bundle)


def _summary(tonight: NightlyResult) -> bytes:
    text = render_markdown(document_of(tonight, brief=True)).encode()
    if len(text) <= MAX_SUMMARY_BYTES:
        return text
    return text[:MAX_SUMMARY_BYTES].rpartition(b"\n")[0] + _CUT


def publish(tonight: NightlyResult, folder: Path) -> None:
    history, verdict = tonight.history, tonight.verdict
    write_atomically(folder / "summary.md", _summary(tonight))
    write_atomically(
        folder / "junit.xml", as_junit("osmeter nightly", history, verdict, tonight.policy)
    )
    problems = {"problems": [problem.text for problem in tonight.problems]}
    documents = {
        "history.json": as_json(history, verdict) | problems,
        "bencher-v0.json": dashboards.as_bencher_v0(history),
        "bencher-v1.json": dashboards.as_bencher_v1(history),
        "benchmark-smaller.json": dashboards.as_benchmark_action(history, higher_is_better=False),
        "benchmark-bigger.json": dashboards.as_benchmark_action(history, higher_is_better=True),
    }
    for name, document in documents.items():
        write_atomically(folder / name, (json.dumps(document, indent=2) + "\n").encode())
    # Last, because it takes longest, and a cancelled job is soon killed.
    write_page(document_of(tonight, brief=False), folder / "index.html")
