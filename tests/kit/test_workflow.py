"""The example workflow that tries the kits on hosted runners."""

import shutil

import pytest
import yaml

from osmeter.kit.records import TARGETS
from osmeter.locations import project_root
from tests.support.kit_results import as_file, records
from tests.support.kits import run

PATH = project_root() / "docs/examples/workflows/kit.yml"
JOBS = yaml.safe_load(PATH.read_text())["jobs"]


def script(job):
    (text,) = (step["run"] for step in JOBS[job]["steps"] if "run" in step)
    return text.replace("make setup\n", "")


def test_it_builds_and_runs_a_smoke_kit_for_each_target_but_linux(tmp_path):
    built = run("bash", "-ec", script("build").replace(".venv/bin/osmeter", "echo")).stdout
    kits = [each["kit"] for each in JOBS["measure"]["strategy"]["matrix"]["include"]]
    targets = [kit.removesuffix(".exe") for kit in kits]
    assert set(targets) == {target for target in TARGETS if not target.startswith("linux")}
    assert built.splitlines() == [
        f"kit --for {target} --profile smoke -o kits/{kit}"
        for target, kit in zip(targets, kits, strict=True)
    ]


@pytest.mark.slow
def test_one_bad_file_fails_the_import_and_costs_no_other(tmp_path):
    (tmp_path / ".venv").symlink_to(project_root() / ".venv")
    (tmp_path / "returned").mkdir()
    (tmp_path / "returned/macos-aarch64.jsonl").touch()
    (tmp_path / "returned/macos-x86_64.jsonl").write_bytes(as_file(records("macos-x86_64")))
    assert run("bash", "-ec", script("import"), cwd=tmp_path).returncode == 1
    assert (tmp_path / "results/macos-x86_64/latest/report/index.html").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_passes_it():
    done = run("actionlint", PATH)
    assert done.returncode == 0, done.stdout
