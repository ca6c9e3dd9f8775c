"""New clones, on the oldest and the newest Python and ansible-core that the project claims."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lab.namespaces.host import ENVIRONMENT
from lab.namespaces.roots import debian_root, inside
from osmeter.bundle.opening import open_bundle
from osmeter.locations import cache_dir, project_root
from tests.support.beds import running_bed
from tests.support.lab_commands import assert_no_failure_and_figures_from

PROJECT = (project_root() / "pyproject.toml").read_text()
OLDEST, BEYOND = map(int, re.search(r'"ansible-core>=2.(\d+),<2.(\d+)"', PROJECT).groups())
OLDEST_PYTHON = int(re.search(r'requires-python = ">=3.(\d+)"', PROJECT)[1])
RELEASES = {  # ansible-core 2.N, with the minor versions of Python to try it on
    "oldest": (OLDEST, [OLDEST_PYTHON]),
    "newest": (BEYOND - 1, [15, 14, 13]),
}
# 2.16.20 says this of the task with which it ends every role itself.
ANSIBLES_OWN_WARNING = "Using a mapping for `action`"
# What pip needs to reach its index as this machine does.
NETWORK_FILES = ("/etc/resolv.conf", "/etc/hosts", "/etc/pip.conf", "/etc/ssl/certs")

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1800)]


def find_python(minors):
    for minor in minors:
        from_pyenv = Path.home().glob(f".pyenv/versions/3.{minor}.*/bin/python")
        for python in filter(None, [*from_pyenv, shutil.which(f"python3.{minor}")]):
            if subprocess.run([python, "-c", "import venv"], capture_output=True).returncode == 0:
                return python
    return pytest.skip(f"needs one of {', '.join(f'python3.{minor}' for minor in minors)}")


def new_clone(repository, name):
    folder = repository.with_name(f"mon dépôt {name}")
    subprocess.run(["git", "clone", "-q", repository, folder], check=True)
    return folder


def succeed(command, clone, **environment):
    done = subprocess.run(
        command,
        cwd=clone,
        env=os.environ | environment | {"LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done


@pytest.fixture(scope="module", params=RELEASES)
def controller(request, public, repository):
    """A user's own Ansible, which has none of osmeter's packages, and their clone."""
    release, minors = RELEASES[request.param]
    folder = public / f"ansible-{request.param}"
    subprocess.run([find_python(minors), "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet"]
    subprocess.run([*pip, "--no-compile", f"ansible-core==2.{release}.*"], check=True)
    return folder / "bin", new_clone(repository, request.param)


def smoke_rows(controller, inventory, *more):
    programs, clone = controller
    command = [programs / "ansible-playbook", "run-all.yml", "-i", inventory]
    command += ["-e", "osmeter_profile=smoke", *more]
    done = succeed(command, clone, PYTHON=str(programs / "python"))
    warnings = re.findall(r"DEPRECATION WARNING\]: (.*)", done.stderr)
    assert not [text for text in warnings if not text.startswith(ANSIBLES_OWN_WARNING)]
    with open_bundle(clone / "results/latest") as bundle:
        assert bundle.manifest.complete
        return bundle.summary


def test_it_measures_this_machine(controller):
    rows = smoke_rows(controller, "inventory")
    assert {"syscall", "file.read"} <= {row.metric for row in rows if row.value}


def test_it_installs_the_collection_and_runs_a_role_of_it(controller, tmp_path):
    programs, clone = controller
    (tmp_path / "own.yml").write_text(
        "- {hosts: localhost, roles: [osmeter.osmeter.machine_facts]}"
    )
    install = [programs / "ansible-galaxy", "collection", "install", f"git+file://{clone}"]
    for command in (install, [programs / "ansible-playbook", "own.yml"]):
        done = succeed(command, tmp_path, ANSIBLE_COLLECTIONS_PATH=str(tmp_path / "collections"))
    assert "osmeter.osmeter.machine_facts : Describe the machine" in done.stdout


def test_it_measures_a_client_and_its_server_over_ssh(controller):
    with running_bed(clients=1, servers=1) as bed:
        rows = smoke_rows(controller, bed.inventory(), "-e", "osmeter_only=net_rtt")
    assert any(row.value for row in rows if row.params["path"] == "remote")


@pytest.mark.usefixtures("binary")  # so that the compiler is in the cache
@pytest.mark.parametrize("suite", ["trixie", "unstable"])
def test_make_run_works_on_a_newer_debian_with_its_own_python(suite, repository):
    clone = new_clone(repository, suite)
    shared = [clone, cache_dir(), Path("/var/tmp"), *filter(Path.exists, map(Path, NETWORK_FILES))]
    entry = ["unshare", "--mount", *inside(debian_root(suite), *shared)]
    succeed([*entry, "make", "-C", clone, "run", "PROFILE=smoke"], clone, **ENVIRONMENT)
    with open_bundle(clone / "results/latest") as bundle:
        assert_no_failure_and_figures_from(bundle, {"fio", "hyperfine", "iperf3", "ping", "perf"})
