"""`osmeter reproduce` passes only if the new run could be held against theirs."""

from xml.etree import ElementTree

import pytest

from osmeter.run import launch
from tests.support.comparing import invented_run, resealed


@pytest.mark.parametrize(
    ("suspect", "run_status", "status"),
    [({}, 0, 0), ({"syscall": "no entries"}, 0, 3), ({}, 3, 3)],
    ids=["reproduced", "nothing comparable", "a broken run"],
)
def test_its_status_and_junit_report(cli, tmp_path, monkeypatch, suspect, run_status, status):
    with resealed(invented_run(tmp_path / "theirs", only=["syscall"])) as theirs:
        theirs.manifest.analysis_version = 0  # invented rows are not derived again
    ours = invented_run(tmp_path / "ours", only=["syscall"], suspect=suspect)
    monkeypatch.setattr(launch, "run", lambda _: launch.RunOutcome(ours, run_status))
    monkeypatch.setattr("osmeter.compare.reproduce.rerun.announce", lambda *_: None)  # it compiles
    monkeypatch.setattr("osmeter.report.page.render_page", lambda _: "")  # plots are slow
    assert cli("reproduce", theirs.folder, "--junit", tmp_path / "junit.xml").status == status
    errors = ElementTree.parse(tmp_path / "junit.xml").findall(".//error[@type='unjudged']")
    assert len(errors) == bool(status)


def test_it_takes_a_margin_and_a_label_and_checks_them_before_running(cli, tmp_path, monkeypatch):
    with resealed(invented_run(tmp_path / "theirs", only=["syscall"])) as theirs:
        theirs.manifest.analysis_version, theirs.manifest.label = 0, "theirs"
    ours, requests = invented_run(tmp_path / "ours", only=["syscall"]), []
    monkeypatch.setattr(launch, "run", lambda r: requests.append(r) or launch.RunOutcome(ours, 0))
    monkeypatch.setattr("osmeter.compare.reproduce.rerun.announce", lambda *_: None)
    monkeypatch.setattr("osmeter.report.page.render_page", lambda _: "")
    assert (cli("reproduce", theirs.folder, "--within", "0.03").status, requests) == (2, [])
    done = cli("reproduce", theirs.folder, "--within", "3%", "--label", "mine", "--json")
    assert {row["margin"] for row in done.json["rows"]} == {0.03}
    assert requests[0].variables()["osmeter_label"] == "mine"
