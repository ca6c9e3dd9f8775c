"""Real runs, through `osmeter` and through ansible-playbook."""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import pytest

from osmeter.locations import project_root
from osmeter.run.assignment import LOCK_VARIABLE
from tests.support.redaction import assert_fit_to_publish

OSMETER = [sys.executable, "-m", "osmeter"]
LOCAL_INVENTORY = project_root() / "inventory"
RUN_ALL = project_root() / "run-all.yml"


def osmeter(*arguments, cwd, **options):
    command = [*OSMETER, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )


def playbook_command(inventory, *arguments, playbook=RUN_ALL):
    """$OSMETER_TEST_ANSIBLE names another ansible-playbook, to try an older or newer one."""
    program = (
        os.environ.get("OSMETER_TEST_ANSIBLE") or Path(sys.executable).parent / "ansible-playbook"
    )
    return [program, playbook, "-i", inventory, *arguments]


def playbook_environment():
    """With a Python named, the playbook neither makes .venv nor installs system packages."""
    return {
        **os.environ,
        "OSMETER_PYTHON": sys.executable,
        "LC_ALL": "C.UTF-8",
        # All beds have the same addresses, so two test runs would share SSH connections.
        "ANSIBLE_SSH_CONTROL_PATH": f"%(directory)s/{os.getpid()}-%%C",
    }


def ansible_playbook(inventory, *arguments, cwd, playbook=RUN_ALL):
    """As a user would, from a folder with no ansible.cfg."""
    return subprocess.run(
        playbook_command(inventory, *arguments, playbook=playbook),
        cwd=cwd,
        env=playbook_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.05)
    return found


class Running:
    """`osmeter run` in the background, with Ansible's output, for a test to act at some point."""

    def __init__(self, *arguments, cwd):
        self._cwd = cwd
        self._log = cwd / f"run-{secrets.token_hex(4)}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*OSMETER, "run", "--verbose", *map(str, arguments)],
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.PIPE,
                text=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text):
        wait_until(lambda: text in self.output or self.process.poll() is not None, 300)
        assert text in self.output, self.process.stderr.read()

    def finish(self, seconds=180):
        """Its exit status and its closing message. Its bundle must be fit to publish, too."""
        _, message = self.process.communicate(timeout=seconds)
        assert_fit_to_publish(self._cwd)
        return self.process.returncode, message


@pytest.fixture(scope="session", autouse=True)
def own_lock():
    """So that the tests neither wait for a real run on this machine nor block one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(LOCK_VARIABLE, f"osmeter-test-{secrets.token_hex(4)}")
        yield


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory, own_lock):
    """The whole smoke profile on this machine, through ansible-playbook: its folder and output."""
    folder = tmp_path_factory.mktemp("smoke")
    done = ansible_playbook(LOCAL_INVENTORY, "-e", "osmeter_profile=smoke", cwd=folder)
    assert done.returncode == 0, done.stdout[-4000:]
    return folder, done.stdout


@pytest.fixture(scope="session")
def smoke_bundle(smoke_run):
    """That run's bundle. Copy it before changing it."""
    return (smoke_run[0] / "results" / "latest").resolve()
