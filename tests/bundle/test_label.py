"""A run's label, from the variable to each view."""

import html
from xml.etree import ElementTree

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.bundle.redact import write_redacted
from osmeter.errors import BadInput
from osmeter.run.launch import RunRequest
from osmeter.run.variables import read_variables
from tests.support.comparing import cli, invented_run, resealed  # noqa: F401

LABEL = "=<b>Zq</b> & 5% $x$ #h \\input{x} {{ 7*7 }} [l](u) | é"


@pytest.fixture
def run(tmp_path):
    folder = invented_run(tmp_path / "results" / "run", only=["syscall"])
    with resealed(folder) as bundle:
        bundle.manifest.label = LABEL
    return folder


@pytest.mark.parametrize(
    ("given", "kept"), [(f" {LABEL} ", LABEL), (4711, "4711"), (" ", None), ("é" * 80, "é" * 80)]
)
def test_a_label_is_any_short_line(given, kept):
    assert read_variables(RunRequest(label=given).variables()).label == kept


@pytest.mark.parametrize(
    ("given", "cause"),
    [("x" * 81, "at most 80"), ("a\nb", "one line"), (6.10, "in quotes"), (False, "in quotes")],
)
def test_a_label_that_would_not_stay_as_typed_is_refused(given, cause):
    with pytest.raises(BadInput, match=cause):
        read_variables({"osmeter_label": given})


def test_a_bundle_with_a_longer_one_is_refused(run):
    with resealed(run) as bundle:
        bundle.manifest.label = "x" * 81
    with pytest.raises(BadInput, match="limit of 80 characters"):
        Bundle(run)


def test_each_view_shows_it_as_text(cli, run, tmp_path):  # noqa: F811
    page, junit = tmp_path / "page.html", tmp_path / "junit.xml"
    assert LABEL in cli("show", run).words
    assert LABEL in cli("history", run.parent).words
    assert (
        cli("history", run.parent, "--json").json["configurations"][0]["last"]["run_label"] == LABEL
    )
    assert LABEL in cli("compare", run, run, "--html", page, "--junit", junit).words
    assert LABEL in ElementTree.parse(junit).findall("testsuite")[1].get("name")
    assert cli("report", run, "-o", tmp_path / "report").status == 0
    for text in (page.read_text(), (tmp_path / "report" / "index.html").read_text()):
        assert (LABEL in html.unescape(text), "<b>Zq" in text) == (True, False)


def test_redacting_removes_it(run, tmp_path):
    write_redacted(Bundle(run), tmp_path / "public")
    assert Bundle(tmp_path / "public").manifest.label is None
