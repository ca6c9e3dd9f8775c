"""osmeter in a clean environment, run by a user with no privilege."""

import os
import pwd
import subprocess
import sys
from pathlib import Path

import pytest

from osmeter.build.compile import build_binary
from osmeter.bundle.opening import open_bundle

SYSTEM_PYTHON = "/usr/bin/python3"  # the test's own may be in a home that others cannot read
OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
INHERITED = ("PIP_", "OSMETER_LOCK")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(1800),
    pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user"),
]


def install(requirement, folder):
    """Into an environment with no pip of its own, as uv and pipx make."""
    subprocess.run([SYSTEM_PYTHON, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", requirement], check=True, umask=0o022)
    return folder / "bin/osmeter"


def files_of_nobody():
    command = ["find", *OPEN_TO_ALL, "-xdev", "-user", "nobody", "-print0"]
    found = subprocess.run(command, capture_output=True, text=True).stdout
    return {Path(name) for name in found.split("\0") if name}


def run_as_nobody(command, work, home):
    """It must succeed, and write only to its folder and the cache."""
    user = pwd.getpwnam("nobody")
    for folder in (home, work):
        folder.mkdir(exist_ok=True)
        subprocess.run(["chown", "-R", f"{user.pw_uid}:{user.pw_gid}", folder], check=True)
    settings = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    before = files_of_nobody()
    done = subprocess.run(
        command,
        cwd=work,
        env=settings | {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"},
        user=user.pw_uid,
        group=user.pw_gid,
        extra_groups=[],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    allowed = {work, home / ".cache"}
    assert not {path for path in files_of_nobody() - before if not allowed & {path, *path.parents}}


def assert_measured(work, repository, commit):
    with open_bundle(work / "results/latest") as bundle:
        assert bundle.manifest.complete
        assert bundle.manifest.source_commit == commit
        here = build_binary(os.uname().machine, root=repository)
        assert bundle.manifest.binary_sha256 == {here.architecture: here.sha256}
        assert (bundle.folder / "report/index.html").is_file()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_it_makes_a_bundle_in_any_folder(source, wheel, repository, commit, public):
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    osmeter = install(requirement, public / f"from-{source}")
    work = public / f"my results from {source}"
    run_as_nobody([osmeter, "run", "--profile", "smoke"], work, public / "home")
    assert_measured(work, repository, commit)


def test_make_run_alone_sets_up_a_new_clone_and_measures(repository, commit, public):
    clone = public / "the user's clone"
    subprocess.run(["git", "clone", "-q", "--no-hardlinks", repository, clone], check=True)
    run_as_nobody(["make", "run", "PROFILE=smoke"], clone, public / "home")
    assert_measured(clone, repository, commit)
