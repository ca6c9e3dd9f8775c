import errno
import os
import runpy

import pytest

from osmeter.errors import PROCESS_LIMIT, explain_os_error
from osmeter.locations import project_root
from osmeter.run.failures import host_errors
from osmeter.run.process_limit import refusals
from tests.support.views import view_of

explain_ssh = runpy.run_path(project_root() / "plugins/action/osmeter_host.py")["explain_ssh"]


def lost(said, logging_in=False):
    error = f"Failed to connect to the host via ssh: {said}"
    return f"Task failed: {explain_ssh(error, logging_in)}"


def listed(*errors):
    return host_errors(view_of({"a": {"osmeter_errors": list(errors)}}))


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
    (text,) = listed(lost(said, logging_in=True))
    assert text.startswith("a: SSH cannot log in (")
    assert fix in text
    assert "\n" not in text


def test_a_connection_that_ends_without_a_word_is_given_no_reason():
    said = 'Data could not be sent to remote host "a". Make sure it can be reached over ssh:'
    assert listed(lost(said))[0].startswith("a: The SSH connection was lost. ")


def test_failed_passes_come_before_what_ended_the_host_and_each_is_listed_once():
    recorded = {"benchmark_errors": ["x.", "x."], "osmeter_errors": ["Timed out after 9 second(s)"]}
    assert host_errors(view_of({"a": recorded, "b": {"benchmark_errors": ["x."]}})) == [
        "a: x.",
        "a: It stopped answering. It may be frozen, or out of memory.",
        "b: x.",
    ]


def test_a_lost_host_is_mentioned_once():
    lines = listed(lost("Broken pipe"), lost("No route to host"))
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
    assert (PROCESS_LIMIT in listed(said)[0]) == is_limit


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
