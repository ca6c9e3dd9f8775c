"""`osmeter doctor --sysroot`, on real machines' trees, on written ones, and on what is neither."""

import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from osmeter.errors import BadInput
from osmeter.locations import project_root
from osmeter.run.sysroot import choose
from tests.support.fake_host import CPU, FakeHost

MACHINES = project_root().parent / "shared/machines"
TREES = json.loads((MACHINES / "trees.json").read_text()) if MACHINES.is_dir() else {}


def doctor(*arguments):
    command = [sys.executable, "-m", "osmeter", "doctor", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def copy(tmp_path):
    return FakeHost(tmp_path / "copy").with_cores([(core, core + 4) for core in range(4)])


@pytest.mark.slow
@pytest.mark.parametrize("name", TREES)
def test_a_real_machine_is_read_rightly(name, tmp_path):
    with tarfile.open(MACHINES / "trees" / name) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    choice, truth = choose(tmp_path), TREES[name]
    for count in ("sockets", "cores", "threads", "core_types"):
        assert getattr(choice, count) == truth[count], count
    measuring = set(choice.measuring_cpus)
    cores = [n for n, cpus in enumerate(truth["cores_of"]) if measuring.intersection(cpus)]
    assert len({truth["socket_of_core"][n] for n in cores}) == 1
    for limit in ("allowed", "fast", "isolated"):
        assert measuring <= set(truth[limit] or measuring), limit
    quiet = {cpu for n in cores for cpu in truth["cores_of"][n]}.union(truth["isolated"])
    assert set(choice.irq_cpus) == {cpu for cpus in truth["cores_of"] for cpu in cpus} - quiet
    assert bool(choice.model) == (tmp_path / "proc/cpuinfo").exists()


def test_the_choice_is_printed_as_json_or_as_text(copy):
    copy.put({"/proc/cpuinfo": "processor : 1\nmodel name : Xeon\x1b[2J"})
    expected = {"model": "Xeon\x1b[2J", "sockets": 1, "cores": 4, "threads": 8, "core_types": 1}
    expected |= {"measuring_cpus": [1, 2, 3, 5, 6, 7], "irq_cpus": [0, 4]}
    assert json.loads(doctor("--sysroot", copy.root, "--json").stdout).items() >= expected.items()
    text = doctor("--sysroot", copy.root).stdout
    assert re.search(r"Xeon\?.*Measuring CPUs +1-3,5-7\n.*isolcpus=", text, re.DOTALL)


@pytest.mark.parametrize("arguments", [["--json"], ["--sysroot", ".", "-i", "hosts.yml"]])
def test_options_that_would_be_ignored_are_refused(arguments):
    done = doctor(*arguments)
    assert (done.returncode, "--sysroot" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /sys")
def test_a_copy_made_as_the_docs_say_reads_like_the_machine(tmp_path):
    manual = (project_root() / "docs/tuning.md").read_text()
    recipe = re.search(r"```sh\n(mkdir copy.*?)```", manual, re.DOTALL)[1]
    subprocess.run(["sh", "-c", recipe], cwd=tmp_path)
    assert choose(tmp_path / "copy") == choose(Path("/"))


def test_one_core_measures_where_the_interrupts_are(tmp_path):
    choice = choose(FakeHost(tmp_path).with_cores([(0, 1)]).root)
    assert (choice.measuring_cpus, choice.irq_cpus, choice.kernel_args) == ([0, 1], [0, 1], [])


def test_no_program_in_a_copy_is_run(copy):
    copy.put({"/usr/bin/lscpu": "#!/bin/sh\necho Model name: planted"})
    copy.path("/usr/bin/lscpu").chmod(0o755)
    assert choose(copy.root).model is None


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("absent", "not a folder. Check the path"),
        ("copy/proc/cmdline", "not a folder. Unpack it"),
        ("copy/var/lib", "no copy of /sys and /proc.*docs/tuning.md"),
        ("copy/sys", r"Did you mean .*/copy\?"),
        (".", r"Did you mean .*/copy\?"),
    ],
)
def test_what_is_no_copy_is_refused_with_the_fix(copy, tmp_path, path, message):
    with pytest.raises(BadInput, match=message):
        choose(tmp_path / path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (f"{CPU}/online", "0-8", "cpu8/topology/thread_siblings_list is missing"),
        (f"{CPU}/online", "0-99999999999", "no machine has a CPU 99999999999"),
        (f"{CPU}/isolated", "2-x", "not as the kernel makes it"),
        ("/proc/self/mountinfo", "a - b", "not as the kernel makes it"),
    ],
)
def test_a_cut_or_damaged_copy_is_refused(copy, name, text, message):
    with pytest.raises(BadInput, match=message):
        choose(copy.put({name: text}).root)
