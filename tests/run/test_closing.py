"""A run may be killed between any two of the writes that finish its bundle."""

import shutil

import pytest
from msgspec.structs import replace

from osmeter.bundle.opening import read_manifest
from osmeter.bundle.writing import write_manifest
from osmeter.derive import seal as sealing
from osmeter.derive.verify import verify
from osmeter.errors import BrokenRun
from osmeter.run.closing import conclude, seal, seal_with_report
from osmeter.run.inventory import begin
from osmeter.run.opening import adopt_orphan
from osmeter.run.state import View


@pytest.fixture
def latest(smoke_bundle, tmp_path, monkeypatch):
    def write_html(_, folder):  # drawing the real one takes many seconds
        (folder / "index.html").touch()
        return folder / "index.html"

    monkeypatch.setattr("osmeter.report.html.write_html", write_html)
    return shutil.copytree(smoke_bundle, tmp_path / "latest")


def restoring(results):
    """The run of an `osmeter restore`, once it has looked for a bundle, and its view."""
    view = View(
        purpose="restore",
        playbook_pid=1,
        groups={"client": ["localhost"]},
        variables={"localhost": {"osmeter_results_dir": str(results)}},
    )
    run = begin(view)
    adopt_orphan(run, view)
    return run, view


def test_restore_leaves_a_finished_bundle_alone(latest):
    assert restoring(latest.parent)[0].bundle is None


@pytest.mark.parametrize("missing", ["SHA256SUMS", "report/index.html"])
def test_restore_finishes_a_bundle_that_was_killed_while_sealing(latest, missing):
    (latest / missing).unlink()
    seal(*restoring(latest.parent))
    assert (latest / missing).exists()
    assert read_manifest(latest).complete
    verify(latest)


def test_a_run_in_which_every_row_was_skipped_does_not_succeed(latest):
    run, view = restoring(latest.parent)
    run.purpose, run.bundle = "run", str(latest)
    conclude(run, view)
    manifest = read_manifest(latest)
    manifest.parameters.experiments = ["remote_read"]
    write_manifest(latest, manifest)
    assert sealing.seal(latest).complete
    with pytest.raises(BrokenRun, match=r"nothing was measured\. localhost: there is no server"):
        conclude(run, view)


def test_sealing_removes_what_a_killed_writer_left(latest):
    left = [latest / ".summary.csv.7.partial", latest / "report" / ".index.html.7.partial"]
    left += [next(latest.glob("raw/*")) / ".timer.pass1.jsonl.partial"]
    for path in left:
        path.touch()
    seal_with_report(latest, [])
    assert list(latest.rglob(".*")) == []


def unseal(folder, **fields):
    write_manifest(folder, replace(read_manifest(folder), complete=False, **fields))
    (folder / "SHA256SUMS").unlink()


def test_restore_keeps_the_problems_on_record_and_invents_none(latest):
    unseal(latest, problems=["a: The SSH connection was lost."])
    seal(*restoring(latest.parent))
    assert read_manifest(latest).problems == ["a: The SSH connection was lost."]
    unseal(latest, problems=[], finished=None)
    seal(*restoring(latest.parent))
    assert "left no record of why" in read_manifest(latest).problems[0]
