"""A kit gets the series and the description that a run would get on the same machine."""

import json
import os
import shutil
import tarfile
from types import SimpleNamespace

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from osmeter.catalog import plan
from osmeter.catalog.discovery import specs
from osmeter.catalog.facts import facts_to_come
from osmeter.catalog.formula import Tape
from osmeter.catalog.plan import candidates, fit_series, spec_series
from osmeter.catalog.spec import PROFILES
from osmeter.errors import BadInput
from osmeter.kit import source
from osmeter.kit.machine import machine_of
from osmeter.kit.records import read_results
from osmeter.locations import project_root
from osmeter.run.sysroot import describe_copy
from tests.support.bench import plain_machine
from tests.support.kits import built, needs_root, planned, run_in

MACHINES = project_root().parent / "shared/machines"
TREES = json.loads((MACHINES / "trees.json").read_text()) if MACHINES.is_dir() else {}
CPU = "sys/devices/system/cpu"
GIB = 2**30


def put(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")


def unpack(tree, root):
    with tarfile.open(MACHINES / "trees" / tree) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(root)


def memory(gib, huge_pages="always [madvise] never"):
    return {
        "proc/meminfo": f"MemTotal: {int(gib * 2**20)} kB\nMemAvailable: {int(gib * 900_001)} kB",
        "sys/kernel/mm/transparent_hugepage/enabled": huge_pages,
    }


def caches(cpus, *sizes_kib, flags="tsc"):
    files = {
        f"{CPU}/online": f"0-{cpus - 1}",
        "proc/cpuinfo": f"processor : 0\nflags : fpu {flags}",
    }
    for index, size in enumerate(sizes_kib):
        values = {"level": index + 1, "type": "Unified", "size": f"{size}K"}
        values["shared_cpu_list"] = f"0-{min(cpus, 8) - 1}" if index == 2 else "0"
        files |= {f"{CPU}/cpu0/cache/index{index}/{name}": text for name, text in values.items()}
    return files


LIMITED = {
    "proc/self/cgroup": "0::/job",
    "proc/self/mountinfo": "1 1 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw",
    "sys/fs/cgroup/job/memory.max": GIB // 4,
}
WRITTEN = {
    "server": (192, caches(192, 48, 1024, 32768) | memory(768)),
    "board": (1, caches(1, 32, 512) | memory(0.06, "always madvise [never]")),
    "made-up caches": (4, caches(4, 32, 4096, 16384, flags="tsc hypervisor") | memory(8)),
    "container": (9, caches(64, 48, 2048, 327680) | memory(256) | LIMITED),
}


def assert_fits_as_a_run(kit, profile, root, cpus):
    shutil.copy(kit, root / "kit")
    done = run_in(root, "--plan", "--cpus", ",".join(map(str, cpus)))
    assert done.returncode == 0, done.stderr
    machine = msgspec.convert(describe_copy(root, cpus, "", "", "") | {"host": "a"}, Machine)
    ours = planned(done.stdout)
    assert ours
    assert ours == {name: fit_series(name, profile, machine) for name in ours}


@needs_root
@pytest.mark.parametrize("name", WRITTEN)
def test_a_small_kit_fits_as_a_run_does(kit, name, tmp_path):
    put(tmp_path, WRITTEN[name][1])
    assert_fits_as_a_run(kit, "smoke", tmp_path, [*range(WRITTEN[name][0])])


@pytest.fixture(scope="module", params=["quick", "full"])
def whole(request, tmp_path_factory):
    return built(
        tmp_path_factory.mktemp("whole") / "kit", request.param, suite="all"
    ), request.param


@needs_root
@pytest.mark.slow
@pytest.mark.parametrize("name", [*WRITTEN, *TREES])
def test_every_experiment_fits_as_in_a_run(whole, name, tmp_path):
    if name in WRITTEN:
        count, files = WRITTEN[name]
        cpus = [*range(count)]
    else:
        unpack(name, tmp_path)
        online = sorted(cpu for core in TREES[name]["cores_of"] for cpu in core)
        cpus = TREES[name]["allowed"] or online
        files = memory(len(online) * 2)
    put(tmp_path, files)
    assert_fits_as_a_run(*whole, tmp_path, cpus)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return built(tmp_path_factory.mktemp("tiny") / "kit", only=["timer"])


@needs_root
@pytest.mark.slow
@pytest.mark.parametrize("name", TREES)
def test_the_copy_that_it_brings_back_describes_a_real_machine_as_the_whole_does(
    tiny, name, tmp_path
):
    unpack(name, tmp_path)
    shutil.copy(tiny, tmp_path / "kit")
    run_in(tmp_path, "--cpus", "1", "--out", "results.jsonl")
    ours, problems = machine_of(read_results(tmp_path / "results.jsonl"))
    theirs = msgspec.convert(describe_copy(tmp_path, [1], "", "", "") | {"host": "a"}, Machine)
    assert (ours.cpu, ours.tuning, ours.system, problems) == (
        theirs.cpu,
        theirs.tuning,
        theirs.system,
        [],
    )
    assert ours.cpu.cores == TREES[name]["cores"]


@pytest.mark.parametrize("profile", PROFILES)
def test_every_experiment_s_rules_can_go_in_a_kit(profile):
    for name in specs():
        assert not hasattr(plan.experiment_module(name, "plan"), "fit"), name
        assert candidates(name, spec_series(name, profile), facts_to_come("aarch64", Tape()))


@pytest.mark.parametrize("misuse", [bool, int, lambda n: min(n, 1), lambda n: n == 1])
def test_a_rule_that_branches_on_a_fact_is_told_what_to_use(misuse):
    with pytest.raises(TypeError, match="use where, equal, least and most"):
        misuse(facts_to_come(os.uname().machine, Tape()).cpus)


def test_a_rule_in_free_python_serves_a_run_and_is_refused_for_a_kit(monkeypatch, tmp_path):
    module = SimpleNamespace(fit=lambda series, machine: [{"on": machine.host} for _ in series])
    for user in (plan, source):
        monkeypatch.setattr(user, "experiment_module", lambda *_: module)
    assert fit_series("timer", "smoke", plain_machine()) == [{"on": "test"}]
    with pytest.raises(BadInput, match="timer is fitted by `fit`"):
        built(tmp_path / "kit", only=["timer"])
