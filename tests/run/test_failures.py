import errno
import os

import pytest

from osmeter.errors import PROCESS_LIMIT, explain_os_error
from osmeter.run.events import Failure
from osmeter.run.failures import LOGIN_TASK, explain, explain_all
from osmeter.run.process_limit import refusals


def lost(said, task=LOGIN_TASK):
    message = f"Task failed: Failed to connect to the host via ssh: {said}"
    return Failure(host="a", task=task, message=message, unreachable=True)


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("Host key verification failed.", "Log in once with ssh"),
        ("@ HOST IDENTIFICATION HAS CHANGED! @\nHost key verification failed.", "ssh-keygen -R"),
        ("ssh: Could not resolve hostname a", "spelling"),
        ("ssh: connect to host a port 22: Connection timed out", "Check that it is up"),
    ],
)
def test_each_way_of_failing_to_log_in_has_its_fix(said, fix):
    text = explain(lost(said))
    assert text.startswith("a: SSH cannot log in (")
    assert fix in text
    assert "\n" not in text


def test_a_connection_that_ends_without_a_word_is_given_no_reason():
    said = 'Data could not be sent to remote host "a". Make sure it can be reached over ssh:'
    assert explain(lost(said, "Measure")).startswith("a: The SSH connection was lost. ")


def test_a_lost_host_is_mentioned_once():
    lines = explain_all([lost("Broken pipe", "Measure"), lost("No route to host", "Stop")])
    assert lines == [
        "a: The SSH connection was lost (Broken pipe). Check the host, its sshd and the network."
    ]


@pytest.mark.parametrize(
    ("said", "is_limit"),
    [
        ("/bin/sh: 1: Cannot fork", True),
        ("can't start new thread", True),
        ("[Errno 11] Resource temporarily unavailable", True),
        ("bash: fork: retry: Resource temporarily unavailable", True),
        ("recv(): Resource temporarily unavailable", False),
        ("fork: Cannot allocate memory", False),
    ],
)
def test_a_process_limit_is_named_only_when_a_process_was_refused(said, is_limit):
    assert (PROCESS_LIMIT in explain(Failure(host="a", task="x", message=said))) == is_limit


@pytest.mark.parametrize(("line", "mount"), [("0::", ""), ("8:pids:", "pids")], ids=["v2", "v1"])
def test_refusals_count_in_our_cgroup_and_in_limited_ones_above_it(tmp_path, line, mount):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"4:memory:/other\n{line}/users/ada/shell\n")
    for path, limit, count in [
        ("users", "max", 100),
        ("users/ada", 64, 10),
        ("users/ada/shell", "max", 1),
    ]:
        group = tmp_path / "sys/fs/cgroup" / mount / path
        group.mkdir(parents=True)
        (group / "pids.max").write_text(f"{limit}\n")
        (group / "pids.events").write_text(f"max {count}\n")
    assert refusals(tmp_path) == 11
    assert refusals(tmp_path / "a-mac") == 0


@pytest.mark.parametrize(
    ("number", "ending"),
    [
        (errno.ENOSPC, "No space left on device. Make room there."),
        (errno.EAGAIN, f"unavailable. {PROCESS_LIMIT}"),
        (errno.EIO, "Input/output error."),
    ],
)
def test_an_error_gets_only_the_advice_that_fits_it(number, ending):
    assert explain_os_error(OSError(number, os.strerror(number))).endswith(ending)
