import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent


def init(folder, *arguments):
    command = [BIN / "osmeter", "init", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def as_ansible_reads(path):
    done = subprocess.run(
        [BIN / "ansible-inventory", "--list", "-i", path],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "Failed to parse" not in done.stderr
    return json.loads(done.stdout)


def test_the_inventory_names_no_host_until_its_lines_are_uncommented(tmp_path):
    assert "osmeter doctor -i inventory.yml" in init(tmp_path).stdout
    path = tmp_path / "inventory.yml"
    assert as_ansible_reads(path)["_meta"]["hostvars"] == {}
    path.write_text(re.sub(r"(?m)^( +)# ", r"\1", path.read_text()))
    inventory = as_ansible_reads(path)
    assert (inventory["client"]["hosts"], inventory["server"]["hosts"]) == (
        ["client1"],
        ["server1"],
    )
    assert inventory["_meta"]["hostvars"]["client1"]["osmeter_tune"] is False


def test_an_existing_inventory_is_left_alone(tmp_path):
    (tmp_path / "inventory.yml").write_text("mine")
    done = init(tmp_path)
    assert (done.returncode, (tmp_path / "inventory.yml").read_text()) == (2, "mine")
    assert "name another file" in done.stderr


@pytest.mark.parametrize(
    ("given", "written"), [("a b/hosts.yaml", "a b/hosts.yaml"), ("a b", "a b/inventory.yml")]
)
def test_it_takes_a_file_or_a_folder(tmp_path, given, written):
    assert f"osmeter run -i '{written}'" in init(tmp_path, given).stdout
    assert (tmp_path / written).is_file()


def test_a_name_that_ansible_would_not_read_as_yaml_is_refused(tmp_path):
    assert init(tmp_path, "hosts.ini").returncode == 2
    assert not list(tmp_path.iterdir())
