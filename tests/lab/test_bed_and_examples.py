"""What can be checked without a guest."""

import ipaddress
import subprocess
import sys

import pytest
import yaml

from lab import programs
from lab.vm.layout import CLIENT
from osmeter.errors import BadInput, BrokenRun
from osmeter.run.variables import read_variables
from tests.support.guest_state import differences
from tests.support.lab_commands import PROJECT

EXAMPLES = sorted((PROJECT / "docs" / "examples").glob("*.yml"))
DOCUMENTATION_NETWORKS = ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_has_valid_variables_and_names_no_real_machine(example):
    groups = yaml.safe_load(example.read_text())
    servers = groups.get("server", {}).get("hosts", {})
    for variables in (groups["client"]["hosts"] | servers).values():
        read_variables(variables)
        assert variables.get("osmeter_peer") in (None, *servers)
        address = ipaddress.ip_address(variables["ansible_host"])
        assert any(address in ipaddress.ip_network(each) for each in DOCUMENTATION_NETWORKS)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("never_saved", "no snapshot named never_saved"), ("a; quit", "use letters, digits")],
)
def test_a_wrong_snapshot_name_is_refused(name, complaint):
    command = [sys.executable, "-m", "lab.vm", "up", name]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert done.returncode == 2
    assert complaint in done.stderr


def test_a_missing_program_is_named_with_the_way_to_get_it():
    with pytest.raises(BadInput, match=r"needs no-such-emulator.*make lab-up"):
        programs.call("no-such-emulator")


def test_a_failing_program_is_quoted():
    with pytest.raises(BrokenRun, match="status 7:\nno room"):
        programs.call("sh", "-c", "echo no room >&2; exit 7")


def test_a_line_that_came_or_went_is_a_difference():
    before, after = {CLIENT: {"mounts": {"/", "/old"}}}, {CLIENT: {"mounts": {"/", "/new"}}}
    assert differences(before, after, ["mounts"]) == [
        "lab-client: mounts: - /old",
        "lab-client: mounts: + /new",
    ]
