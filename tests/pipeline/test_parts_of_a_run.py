"""Tags, --limit, and a stage's playbook or a role used alone: each works, or says what to run."""

import json
import re

import pytest
import yaml

from osmeter.bundle.opening import Bundle
from osmeter.locations import project_root
from tests.support.beds import running_bed
from tests.support.faults import assert_clean, latest, raw_files
from tests.support.runs import LOCAL_INVENTORY, ansible_playbook

slow = pytest.mark.slow
TINY = ("-e", "osmeter_profile=smoke osmeter_only=syscall")
PLAYBOOKS = project_root() / "playbooks"
ROLES = project_root() / "roles"


def test_the_playbook_ends_with_the_table_the_paths_and_a_recap_of_real_hosts(smoke_run):
    before, recap = smoke_run[1].split("PLAY RECAP")
    last_task = before.rpartition("TASK [")[2]
    assert re.search(r"System call.*\nBundle: .*\nReport: ", last_task, re.DOTALL)
    assert re.findall(r"^(\S+) +: ok=", recap, re.MULTILINE) == ["localhost"]
    assert "DEPRECATION" not in before


@pytest.mark.parametrize(
    "selection", [["--tags", "measure"], pytest.param(["--skip-tags", "provision"], marks=slow)]
)
def test_measuring_alone_gives_a_whole_bundle(tmp_path, selection):
    done = ansible_playbook(LOCAL_INVENTORY, *TINY, *selection, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert Bundle(latest(tmp_path)).manifest.complete


@slow
@pytest.mark.parametrize(
    ("tag", "last_words"),
    [
        ("preflight", "takes about"),
        ("build", "Benchmark: "),
        ("provision", "TASK [Show the results"),
        ("isolcpus", "TASK [Show the results"),
        ("machine_facts", "TASK [machine_facts : "),
        ("collect", "There is no bundle to seal"),
        ("restore", "The hosts are restored."),
    ],
)
def test_any_other_tag_works_and_measures_nothing(tmp_path, tag, last_words):
    done = ansible_playbook(LOCAL_INVENTORY, *TINY, "--tags", tag, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert last_words in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (["--tags", "mesure"], "Did you mean 'measure'"),
        pytest.param(["--skip-tags", "build"], "Take it out of --skip-tags", marks=slow),
        pytest.param(["--skip-tags", "preflight"], "This stage needs preflight", marks=slow),
        pytest.param(["--skip-tags", "always"], "This stage needs preflight", marks=slow),
    ],
)
def test_a_selection_that_cannot_work_is_refused(tmp_path, selection, expected):
    done = ansible_playbook(LOCAL_INVENTORY, *TINY, *selection, cwd=tmp_path)
    assert done.returncode != 0
    assert expected in done.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "stage", ["measure", *(pytest.param(s, marks=slow) for s in ("build", "provision", "collect"))]
)
def test_a_stage_that_needs_the_others_says_what_to_run(tmp_path, stage):
    done = ansible_playbook(LOCAL_INVENTORY, cwd=tmp_path, playbook=PLAYBOOKS / f"{stage}.yml")
    assert done.returncode != 0
    assert "run-all.yml -i INVENTORY --tags" in " ".join(done.stdout.split())


@slow
def test_preflight_and_restore_work_alone(bed, tmp_path):
    leftover = bed.clients[0].disk / "var/lib/osmeter/journal.json"
    leftover.parent.mkdir()
    leftover.write_text('{"format": 1, "entries": []}')
    done = ansible_playbook(bed.inventory(), cwd=tmp_path, playbook=PLAYBOOKS / "preflight.yml")
    assert (done.returncode, "takes about" in done.stdout) == (0, True), done.stdout
    done = ansible_playbook(bed.inventory(), cwd=tmp_path, playbook=PLAYBOOKS / "restore.yml")
    assert done.returncode == 0, done.stdout
    assert_clean(bed)


@slow
@pytest.mark.parametrize("user", ["root", "student"])
def test_a_run_that_may_change_nothing_leaves_an_earlier_journal_alone(bed, tmp_path, user):
    journal = bed.clients[0].disk / "var/lib/osmeter/journal.json"
    journal.parent.mkdir()
    entry = {"step": "turbo", "key": "boost", "scope": "tuning"}
    journal.write_text(json.dumps({"format": 1, "entries": [entry]}))
    done = ansible_playbook(bed.inventory(ansible_user=user), *TINY, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert [each["key"] for each in json.loads(journal.read_text())["entries"]] == ["boost"]


@slow
def test_limit_measures_one_pair_and_never_touches_the_other(tmp_path):
    with running_bed(clients=2, servers=2) as bed:
        inventory = bed.inventory(osmeter_profile="smoke", osmeter_only="net_connect")
        bed.clients[0].power_off()
        bed.servers[0].power_off()
        done = ansible_playbook(inventory, "--limit", "client2,server2", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert Bundle(latest(tmp_path)).manifest.clients == {"client2": "server2"}
    assert list(raw_files(tmp_path)) == ["net_connect.pass1.jsonl"]


def own_playbook(folder, roles, **variables):
    variables["ansible_pipelining"] = True  # or Ansible leaves a folder of its own on the host
    play = {"hosts": "client", "gather_facts": False, "vars": variables}
    play["roles"] = [str(ROLES / role) for role in roles]
    play["tasks"] = [{"include_role": {"name": str(ROLES / "host_lock"), "tasks_from": "release"}}]
    (folder / "mine.yml").write_text(yaml.safe_dump([play]))
    return folder / "mine.yml"


def test_the_example_of_the_role_benchmark_works_in_ones_own_playbook(bed, binary, tmp_path):
    example = (ROLES / "benchmark/README.md").read_text().split("```")[1].removeprefix("yaml")
    variables = yaml.safe_load(example) | {"benchmark_binary": str(binary)}
    playbook = own_playbook(tmp_path, ["host_lock", "benchmark"], **variables)
    done = ansible_playbook(bed.inventory(), cwd=tmp_path, playbook=playbook)
    assert done.returncode == 0, done.stdout
    (raw,) = tmp_path.rglob("timer.jsonl")
    assert '"sample' in raw.read_text()
    assert_clean(bed)


@slow
@pytest.mark.parametrize("role", sorted({path.name for path in ROLES.iterdir()} - {"benchmark"}))
def test_each_role_needs_no_variable_in_ones_own_playbook(bed, tmp_path, role):
    """With --check, as this host has the controller's kernel. The VM bed tries a real change."""
    playbook = own_playbook(tmp_path, [role])
    done = ansible_playbook(bed.inventory(), "--check", cwd=tmp_path, playbook=playbook)
    assert done.returncode == 0, done.stdout
    assert_clean(bed)
