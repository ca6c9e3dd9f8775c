"""A run may be killed between any two of the writes that finish its bundle."""

import os
import shutil

import pytest
from msgspec.structs import replace

from osmeter.bundle.opening import read_manifest
from osmeter.bundle.writing import write_manifest
from osmeter.derive import seal as sealing
from osmeter.derive.verify import verify
from osmeter.errors import BadInput, BrokenRun
from osmeter.run import identity
from osmeter.run.closing import conclude, seal, seal_with_report
from osmeter.run.inventory import read_inventory
from osmeter.run.opening import open_bundle
from osmeter.run.state import Problem
from tests.support.views import assigned, view_of


@pytest.fixture
def latest(smoke_bundle, tmp_path, monkeypatch):
    def write_html(_, folder):  # drawing the real one takes many seconds
        (folder / "index.html").touch()
        return folder / "index.html"

    monkeypatch.setattr("osmeter.report.html.write_html", write_html)
    return shutil.copytree(smoke_bundle, tmp_path / "latest")


def restoring(results):
    """The run of an `osmeter restore`, once it has looked for a bundle, and its view."""
    view = view_of({"localhost": {"osmeter_results_dir": str(results)}}, tags=["restore"])
    run = read_inventory(view)
    open_bundle(run, view)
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


def test_resuming_a_complete_run_tunes_and_installs_nothing(latest):
    given = {"osmeter_results_dir": str(latest.parent), "osmeter_resume": True}
    host = assigned(view_of({"localhost": given})).hosts["localhost"]
    assert (host.tune, host.request["tools"], host.request["needs"]) == (False, [], [])


def test_restore_says_how_to_stop_a_run_that_it_knows_to_be_alive():
    place = identity.own_namespace_id()
    holder = {"run_id": "x", "who": "ada", "since": "1", "controller": place, "pid": os.getppid()}
    view = view_of({"a": {}}, tags=["restore"])
    run = assigned(view, a={"holder": holder})
    view.variables["a"]["osmeter_errors"] = ["Another run holds it. If it has died, use --force."]
    with pytest.raises(BrokenRun, match=r"restored\. a: Another run holds it: ada.*Ctrl-C\.$"):
        conclude(run, view)


def test_a_broken_run_names_the_hosts_that_it_did_not_release():
    locked = {"host_lock_result": {"locked": True}}
    released = {**locked, "host_lock_release_result": {"locked": False}}
    view = view_of({"a": released, "b": locked, "c": {}})
    run = assigned(view)
    view.variables["b"]["osmeter_errors"] = ["The SSH connection was lost."]
    with pytest.raises(BrokenRun, match=r"broke\. b: The SSH.*\nNot put back yet: b\. "):
        conclude(run, view)


def test_bad_input_that_is_found_under_the_lock_is_still_bad_input():
    run = assigned(view := view_of({"a": {}}))
    run.errors.append(Problem("", "It cannot be resumed.", BadInput.exit_status))
    with pytest.raises(BadInput, match="cannot be resumed"):
        conclude(run, view)


@pytest.mark.parametrize(
    ("tag", "said"),
    [
        ("preflight", ""),
        ("isolcpus", "The hosts stay as they are"),
        ("restore", "The hosts are restored"),
        ("collect", "There is no bundle to seal"),
    ],
)
def test_a_stage_alone_ends_by_saying_how_it_leaves_the_hosts(capsys, tag, said):
    view = view_of({"a": {}}, tags=[tag])
    conclude(assigned(view), view)
    shown = capsys.readouterr().out
    assert (said in shown, bool(shown)) == (True, bool(said))
