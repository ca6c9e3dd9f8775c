"""Rows of a user's series are shown, and nothing is built on them."""

import pytest

from osmeter.bundle.manifest import Request
from osmeter.bundle.opening import Bundle
from osmeter.history.nights import nights_of
from osmeter.report.loading import load_report
from osmeter.report.results import Unknown
from tests.support.comparing import invented_run, resealed
from tests.support.report_text import paper_of, text_of


@pytest.fixture
def bundle(tmp_path):
    with resealed(invented_run(tmp_path / "run", only=["syscall", "file_read"])) as bundle:
        bundle.manifest.parameters.requested = {"file_read": Request(None, [{"block": [65536]}])}
        for row in (*bundle.summary, *bundle.rounds, *bundle.checks):
            row.params |= {"block": 65536} if row.metric == "file.read" else {}
        for row in bundle.summary:
            row.headline &= row.metric != "file.read"
    return Bundle(bundle.folder)


def test_they_are_shown_reported_and_watched(cli, bundle):
    assert "block=65536" in cli("show", bundle.folder).out
    assert cli("report", bundle.folder, "--format", "md", "-o", "out").status == 0
    (night,) = nights_of(bundle, "run")
    assert {metric for metric, _ in night.rows} == {"syscall", "file.read"}


def test_no_prediction_or_answer_takes_them_for_the_usual_rows(bundle):
    (results,) = load_report(bundle).hosts
    assert list(results.formulas) == ["syscall"]
    with pytest.raises(Unknown, match="was not measured"):
        results.row("file.read", order="random")


def test_a_paper_with_no_prediction_promises_none(bundle):
    assert "first predicted" in text_of(paper_of(bundle), "introduction")
    bundle.manifest.parameters.requested["syscall"] = Request(None, [{"call": ["dup"]}])
    assert "first predicted" not in text_of(paper_of(bundle), "introduction")
