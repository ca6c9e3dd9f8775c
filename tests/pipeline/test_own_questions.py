"""Whole runs with a user's own series and experiments."""

import shutil

import pytest

from osmeter import load
from tests.support.beds import running_bed
from tests.support.runs import ansible_playbook, osmeter

pytestmark = pytest.mark.slow

SERIES = """
rounds: 2
file_read: {order: random, size: 8MiB, block: [4KiB, 64KiB], ms: 5}
mine: {size: 2MiB, rounds: 7}
"""


def passes(*arguments, cwd, status=0):
    done = osmeter(*arguments, cwd=cwd)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def test_a_new_experiment_runs_with_a_series_on_a_remote_host_and_is_reproduced(tmp_path):
    passes("new", "mine", cwd=tmp_path)
    (tmp_path / "series.yml").write_text(SERIES)
    with running_bed() as bed:
        own = {"osmeter_experiments": "mine", "osmeter_series": "series.yml"}
        done = ansible_playbook(bed.inventory(osmeter_profile="smoke", **own), cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-4000:]
    theirs = (tmp_path / "results/latest").resolve()
    found = [(r["metric"], r["block"], r["rounds"], r["headline"]) for r in load(theirs).summary]
    assert found == [
        ("file.read", 4096, 2, False),
        ("file.read", 65536, 2, False),
        ("mine.time", None, 7, False),
    ]
    checks = {(c["against"], c["block"]): c["verdict"] for c in load(theirs).checks}
    assert checks["minor_faults", None] == checks["device_read_bytes", 65536] == "pass"
    assert ("fio", 65536) in checks

    (tmp_path / "from them").mkdir()
    shutil.move(tmp_path / "mine", tmp_path / "from them")
    assert "The tables follow from the raw data" in passes("verify", theirs, cwd=tmp_path)
    assert "whose code is not in it" in passes("reproduce", theirs, cwd=tmp_path, status=2)
    said = osmeter("reproduce", theirs, "--experiments", "from them", cwd=tmp_path).stdout
    assert "The binary is identical" in said
    ours = load(tmp_path / "results/latest")
    assert ours.manifest["started"] != load(theirs).manifest["started"]
    assert [(r["metric"], r["block"], r["rounds"], r["headline"]) for r in ours.summary] == found
    assert "with --experiments" in passes("run", "--resume", cwd=tmp_path, status=2)
    assert "complete already" in passes(
        "run", "--resume", "--experiments", "from them", cwd=tmp_path
    )


def test_a_compilers_complaint_names_the_users_file(tmp_path):
    passes("new", "mine", cwd=tmp_path)
    with (tmp_path / "mine/mine.c").open("a") as source:
        source.write("not C\n")
    assert f"{tmp_path}/mine/mine.c:" in passes(
        "build", "--experiments", ".", cwd=tmp_path, status=2
    )
