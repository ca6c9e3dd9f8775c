"""The playbook from a user's own Ansible, which has none of osmeter's packages, in a new clone."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from osmeter.bundle.opening import open_bundle
from osmeter.locations import project_root
from tests.support.beds import running_bed

OLDEST = re.search(r'"ansible-core>=([\d.]+),', (project_root() / "pyproject.toml").read_text())[1]
RELEASES = {  # with the minor versions of Python that each accepts
    "oldest": (f"ansible-core=={OLDEST}.*", [10, 11, 12]),
    "newest": ("ansible-core", [15, 14, 13]),
}
# 2.16.20 says this of the task with which it ends every role itself.
ANSIBLES_OWN_WARNING = "Using a mapping for `action`"

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


def find_python(minors):
    for minor in minors:
        from_pyenv = Path.home().glob(f".pyenv/versions/3.{minor}.*/bin/python")
        for python in filter(None, [*from_pyenv, shutil.which(f"python3.{minor}")]):
            if subprocess.run([python, "-c", "import venv"], capture_output=True).returncode == 0:
                return python
    return pytest.skip(f"needs Python 3.{min(minors)} to 3.{max(minors)}")


@pytest.fixture(scope="module", params=RELEASES)
def ansible_playbook(request, public):
    requirement, minors = RELEASES[request.param]
    folder = public / f"ansible-{request.param}"
    subprocess.run([find_python(minors), "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", requirement], check=True)
    print(*(path.stem for path in folder.glob("lib/*/site-packages/ansible_core-*")))
    return folder / "bin/ansible-playbook"


@pytest.fixture(scope="module")
def clone(repository, public):
    folder = public / "mon dépôt"
    subprocess.run(["git", "clone", "-q", repository, folder], check=True)
    return folder


def smoke_rows(ansible_playbook, clone, inventory, *more):
    done = subprocess.run(
        [ansible_playbook, "run-all.yml", "-i", inventory, "-e", "osmeter_profile=smoke", *more],
        cwd=clone,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
    warnings = re.findall(r"DEPRECATION WARNING\]: (.*)", done.stderr)
    assert not [text for text in warnings if not text.startswith(ANSIBLES_OWN_WARNING)]
    with open_bundle(clone / "results/latest") as bundle:
        assert bundle.manifest.complete
        return bundle.summary


def test_it_measures_this_machine(ansible_playbook, clone):
    rows = smoke_rows(ansible_playbook, clone, "inventory")
    assert {"syscall", "file.read"} <= {row.metric for row in rows if row.value}


def test_it_measures_a_client_and_its_server_over_ssh(ansible_playbook, clone):
    with running_bed(clients=1, servers=1) as bed:
        rows = smoke_rows(ansible_playbook, clone, bed.inventory(), "-e", "osmeter_only=net_rtt")
    assert any(row.value for row in rows if row.params["path"] == "remote")
