"""What a folder of bundles may hold besides tidy bundles."""

import shutil

import msgspec
import pytest

from osmeter.bundle.archive import pack
from osmeter.bundle.opening import read_manifest
from osmeter.bundle.sums import write_sums
from osmeter.bundle.writing import write_manifest
from osmeter.history import folder as folder_module
from osmeter.history.folder import read_folder
from tests.support.nights import quiet, stepped, written
from tests.support.report_bundles import make_bundle


def reseal(bundle, **fields):
    write_manifest(bundle, msgspec.structs.replace(read_manifest(bundle), **fields))
    write_sums(bundle)


def test_copies_and_links_of_one_bad_night_do_not_confirm_it(tmp_path, osmeter):
    last = written(tmp_path, stepped(after=1))[-1]
    (tmp_path / "latest").symlink_to(last.name)
    shutil.copytree(last, tmp_path / f"{last.name} (copy)")
    (tmp_path / "sent.tar.gz").write_bytes(pack(last, "2025"))
    written(tmp_path, stepped(after=1, host="redacted-host")[-1:])
    done = osmeter("history", tmp_path, "--json")
    assert (done.status, done.json["alerts"], len(done.json["warnings"])) == (0, [], 1)
    assert [c["nights"] for c in done.json["configurations"]] == [17]
    assert [entry["kind"] for entry in done.json["left_out"]] == ["copy"] * 3


def test_a_copy_made_before_a_resume_is_the_same_run(tmp_path):
    (bundle,) = written(tmp_path, quiet(1))
    reseal(shutil.copytree(bundle, tmp_path / "a"), complete=False)
    assert [night.bundle for night in read_folder(tmp_path).nights] == [bundle.name]


def test_packed_renamed_and_linked_bundles_count_in_the_order_of_their_runs(tmp_path):
    first, second, third = written(tmp_path / "elsewhere", quiet(3))
    results = tmp_path / "results"
    results.mkdir()
    (results / "z.tgz").write_bytes(pack(first, "2025"))
    second.rename(results / "y")
    (results / "x").symlink_to(third)
    assert [night.bundle for night in read_folder(results).nights] == ["z.tgz", "y", "x"]


def test_stray_entries_are_listed_and_change_nothing(tmp_path, osmeter):
    written(tmp_path, quiet(3))
    written(tmp_path / "old", quiet(1))
    (tmp_path / "notes.txt").write_text("x")
    (tmp_path / ".DS_Store").write_text("x")
    (tmp_path / "latest").symlink_to("gone")
    (tmp_path / "loop").symlink_to("loop")
    done = osmeter("history", tmp_path, "--json")
    assert done.status == 0
    left_out = {entry["name"]: entry["kind"] for entry in done.json["left_out"]}
    assert left_out == dict.fromkeys(["latest", "loop", "notes.txt", "old"], "stray")


DAMAGE = {
    "an edited figure": lambda b: (b / "summary.csv").write_text(
        (b / "summary.csv").read_text().replace(",ns,", ",ns,9")
    ),
    "no table": lambda b: (b / "summary.csv").unlink(),
    "no manifest": lambda b: (b / "manifest.json").unlink(),
    "no sums": lambda b: (b / "SHA256SUMS").unlink(),
    "half a manifest": lambda b: (b / "manifest.json").write_text('{"format": 1, '),
    "a changed machine": lambda b: (b / "machines/host.json").write_text('{"host": "alpha"}'),
    "no time": lambda b: reseal(b, started="yesterday"),
    "a later format": lambda b: reseal(b, format=2),
    "half an archive": lambda b: (
        b.with_suffix(".tar.gz").write_bytes(pack(b, "2025")[:200]) and shutil.rmtree(b)
    ),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize(("which", "status"), [(0, 0), (-1, 1)], ids=["old", "newest"])
def test_a_damaged_bundle_is_left_out_and_is_a_finding_if_newest(
    tmp_path, osmeter, damage, which, status
):
    damage(written(tmp_path, quiet(4))[which])
    done = osmeter("history", tmp_path, "--json")
    assert (done.status, done.json["alerts"]) == (status, [])
    assert [entry["kind"] for entry in done.json["left_out"]] == ["damaged"]
    assert done.json["configurations"][0]["nights"] == 3


def test_a_run_that_was_killed_is_a_broken_night_of_the_same_configuration(tmp_path, osmeter):
    last = written(tmp_path, quiet(3))[-1]
    reseal(last, complete=False, finished=None)
    shutil.rmtree(last / "machines")
    for name in ("summary.csv", "SHA256SUMS"):
        (last / name).unlink()
    done = osmeter("history", tmp_path, "--json")
    assert [c["nights"] for c in done.json["configurations"]] == [3]
    assert "cut off" in done.json["broken_runs"][0]["reason"]
    assert (done.status, done.json["verdict"]) == (3, "The last run broke")
    assert "The last run broke" in osmeter("history", tmp_path).out


@pytest.mark.parametrize(
    ("problem", "broken"), [("b: not finished: loop", ["b"]), ("Interrupted.", ["a", "b"])]
)
def test_losing_one_client_does_not_break_the_others_night(tmp_path, problem, broken):
    bundle = make_bundle(tmp_path / "night", {"a": None, "b": None}, only=["loop"])
    reseal(bundle, complete=False, problems=[problem])
    assert [n.configuration.host for n in read_folder(tmp_path).nights if n.broken] == broken


def test_a_path_that_is_no_history_is_refused_with_the_fix(tmp_path, osmeter, monkeypatch):
    (bundle,) = written(tmp_path / "results", quiet(1))
    refusals = {
        tmp_path / "nowhere": "does not exist",
        bundle: "is one bundle",
        bundle / "summary.csv": "is a file",
        tmp_path: "subfolders are not searched",
    }
    for path, cause in refusals.items():
        assert osmeter("history", path).status == 2
        assert cause in osmeter.err
    monkeypatch.setattr(folder_module, "MAX_ENTRIES", 0)
    assert "more than the limit" in osmeter("history", bundle.parent).err
