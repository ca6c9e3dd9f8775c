"""The playbook and `osmeter run` on this machine."""

import csv
import hashlib
import os
import pty
import re
import subprocess
from datetime import datetime

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.catalog.plan import select_experiments
from osmeter.derive.raw import Audit, read_raw_file
from osmeter.derive.verify import verify
from osmeter.locations import cache_dir
from tests.support.runs import LOCAL_INVENTORY, OSMETER, ansible_playbook, osmeter
from tools.disturbance import busy_loop

TINY = ("--profile", "smoke", "--only", "syscall")


def test_the_playbook_alone_leaves_a_complete_bundle_with_every_experiment(smoke_bundle):
    verify(smoke_bundle)
    bundle = Bundle(smoke_bundle)
    assert bundle.manifest.complete
    assert smoke_bundle.name.endswith("Z-localhost")
    names = {path.name for path in (smoke_bundle / "raw" / "localhost").glob("*.jsonl")}
    assert names == {f"{name}.pass1.jsonl" for name in select_experiments([])}
    assert not [row for row in bundle.summary if row.status == "failed"]


def test_the_manifest_names_the_binary_that_ran(smoke_bundle, binary):
    manifest = Bundle(smoke_bundle).manifest
    assert list(manifest.binary_sha256) == [os.uname().machine]
    assert (
        manifest.binary_sha256[os.uname().machine]
        == hashlib.sha256(binary.read_bytes()).hexdigest()
    )


def test_the_manifest_tells_the_time_spent_measuring_from_the_whole(smoke_bundle):
    manifest = Bundle(smoke_bundle).manifest
    started, finished = (
        datetime.strptime(time, "%Y-%m-%dT%H:%M:%S%z")
        for time in (manifest.started, manifest.finished)
    )
    records = (
        r for path in smoke_bundle.glob("raw/*/*.jsonl") for r in read_raw_file(path).records
    )
    inside_s = sum(record.elapsed_ns for record in records if isinstance(record, Audit)) / 1e9
    assert manifest.measuring_s == pytest.approx(inside_s, abs=0.01)
    assert 0 < inside_s < (finished - started).total_seconds()


def test_the_playbook_shows_the_builder_the_table_and_the_report(smoke_run, smoke_bundle):
    _, output = smoke_run
    assert f"by {Bundle(smoke_bundle).manifest.built_by}" in output.lower()
    assert "System call" in output
    report = smoke_bundle / "report" / "index.html"
    assert f"Report: {report}" in output
    assert report.stat().st_size > 1000


def test_this_machine_is_not_tuned_and_has_no_remote_rows(smoke_bundle):
    assert not [s for s in Bundle(smoke_bundle).machines["localhost"].tuning if s.controlled]
    with (smoke_bundle / "summary.csv").open() as file:
        remote = [row for row in csv.DictReader(file) if "=remote" in row["params"]]
    assert {row["status"] for row in remote} == {"skipped"}


def test_check_mode_tells_the_plan_and_writes_nothing(tmp_path):
    done = ansible_playbook(LOCAL_INVENTORY, "--check", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert "The quick profile takes about" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_odd_paths_stay_text_and_the_users_files_stay_as_they_are(tmp_path):
    here = tmp_path / "mes données $HOME"
    data = here / "disque {{ 1 + 1 }} 'é'; x"
    data.mkdir(parents=True)
    (data / "mine.txt").write_text("mine")
    out = here / "résultats {{ lookup('env', 'HOME') }}"
    arguments = ["--only", "file_read", "--out", out.name, "--data-dir", data.name, "--seed", 7]
    done = osmeter("run", "--profile", "smoke", *arguments, cwd=here)
    assert done.returncode == 0, done.stderr
    bundle = Bundle(out / "latest")
    assert bundle.manifest.seed == 7
    assert bundle.machines["localhost"].disk.data_dir == str(data)
    assert [path.name for path in data.iterdir()] == ["mine.txt"]
    assert "[1/1] file_read (about" in done.stdout
    assert "\x1b" not in done.stdout


@pytest.mark.slow
def test_a_terminal_gets_live_progress_without_colour_under_no_color(tmp_path):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "1"}
    with subprocess.Popen([*OSMETER, "run", *TINY], cwd=tmp_path, stdout=theirs, env=environment):
        os.close(theirs)
        shown = subprocess.run(["cat"], stdin=ours, capture_output=True).stdout.decode()
    os.close(ours)
    assert "[1/1] syscall (about" in shown
    assert "\x1b[2K" in shown
    assert not any(f"\x1b[{code}" in shown for code in ("31m", "32m", "33m", "38;"))


@pytest.mark.slow
def test_strict_makes_a_suspect_row_a_finding(tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "perf").write_text(
        "#!/bin/sh\necho '# Executed 1 getppid() calls'; echo 900.0 usecs/op\n"
    )
    (tools / "perf").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"}
    done = osmeter("run", "--only", "syscall", "--strict", cwd=tmp_path, env=environment)
    assert done.returncode == 1, done.stdout
    assert re.search("--strict.*1 suspect", done.stderr)


@pytest.mark.slow
def test_strict_makes_a_disturbed_row_a_finding(tmp_path):
    with busy_loop(min(os.sched_getaffinity(0))):
        done = osmeter("run", "--profile", "smoke", "--only", "timer", "--strict", cwd=tmp_path)
    assert done.returncode == 1, done.stdout
    assert "disturbed. `osmeter show" in done.stderr


@pytest.mark.slow
def test_a_run_leaves_nothing_of_its_own_in_the_cache(tmp_path):
    before = set(cache_dir().glob("osmeter-*"))
    assert osmeter("run", *TINY, cwd=tmp_path).returncode == 0
    assert set(cache_dir().glob("osmeter-*")) <= before


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--profile", "fast"], "Valid choices: smoke, quick, full"),
        (["--only", "syscall,sycall"], "Did you mean 'syscall'"),
        (["-e", "osmeter_tuen=false"], "Did you mean 'osmeter_tune'"),
        (["-e", "osmeter_tune=maybe"], "must be true or false"),
        (["-e", "tune"], "-e needs VAR=VALUE"),
        (["-i", "nowhere"], "The inventory nowhere does not exist"),
        (["--resume"], "There is no run to resume"),
    ],
)
def test_bad_usage_gets_status_2_and_the_way_out(tmp_path, arguments, expected):
    done = osmeter("run", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert expected in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("clients:\n  hosts:\n    localhost:\n", "no host in the group 'client'"),
        ("client:\n  hosts:\n\t- [broken\n", "Ansible cannot read hosts.yml"),
    ],
)
def test_an_unusable_inventory_gets_status_2(tmp_path, text, expected):
    (tmp_path / "hosts.yml").write_text(text)
    done = osmeter("doctor", "-i", "hosts.yml", cwd=tmp_path)
    assert done.returncode == 2
    assert expected in done.stderr


def test_the_playbook_fails_when_the_inventory_has_no_client(tmp_path):
    (tmp_path / "hosts.yml").write_text("all:\n  hosts: {}\n")
    done = ansible_playbook(tmp_path / "hosts.yml", cwd=tmp_path)
    assert done.returncode != 0
    assert "no host in the group" in done.stdout
