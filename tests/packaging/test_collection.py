"""The repository as an Ansible collection, installed from its git URL."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from osmeter import __version__
from osmeter.bundle.opening import read_manifest
from osmeter.locations import project_root
from tests.support.runs import LOCAL_INVENTORY, playbook_environment

GALAXY = yaml.safe_load((project_root() / "galaxy.yml").read_text())
NAME = f"{GALAXY['namespace']}.{GALAXY['name']}"
SMALL = ("-e", "osmeter_profile=smoke osmeter_only=syscall")


def ansible(program, *arguments, collections, cwd, **environment):
    """From a folder that has nothing of osmeter's."""
    done = subprocess.run(
        [Path(sys.executable).with_name(f"ansible-{program}"), *arguments],
        cwd=cwd,
        env=playbook_environment() | {"ANSIBLE_COLLECTIONS_PATH": str(collections), **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def collections(repository, public):
    folder, url = public / "collections", f"git+{repository.as_uri()}"
    status, said = ansible("galaxy", "collection", "install", url, collections=folder, cwd=public)
    assert status == 0, said
    return folder


@pytest.fixture
def installed(collections):
    return collections.joinpath("ansible_collections", *NAME.split("."))


@pytest.fixture
def play(collections, tmp_path):
    def play(playbook, *more, **environment):
        arguments = [playbook, "-i", LOCAL_INVENTORY, *more]
        return ansible("playbook", *arguments, collections=collections, cwd=tmp_path, **environment)

    return play


def test_the_collection_has_the_version_of_the_package():
    assert GALAXY["version"] == __version__


def test_its_links_all_lead_to_its_own_files(installed):
    links = [path for path in installed.glob("[!.]*/**/*") if path.is_symlink()]
    assert links
    assert [link for link in links if installed not in link.resolve(strict=True).parents] == []


def test_a_role_runs_by_its_full_name_in_someones_own_playbook(play, tmp_path):
    keep = {"content": "{{ machine_facts_result.machine | to_json }}", "dest": "machine.json"}
    own = {"hosts": "localhost", "gather_facts": False, "roles": [f"{NAME}.machine_facts"]}
    (tmp_path / "own.yml").write_text(yaml.dump([own | {"tasks": [{"copy": keep}]}]))
    status, said = play("own.yml", "-e", f"ansible_python_interpreter={sys.executable}")
    assert status == 0, said
    assert json.loads((tmp_path / "machine.json").read_text())["kernel"] == os.uname().release


def test_a_stage_by_its_full_name_works_or_says_what_to_run(play):
    status, said = play(f"{NAME}.preflight", *SMALL)
    assert (status, "no system setting will change" in said) == (0, True), said
    status, said = play(f"{NAME}.measure")
    assert (status, "ansible-playbook run-all.yml" in said) == (2, True), said


@pytest.mark.slow
def test_the_installed_run_all_sets_up_its_python_and_makes_a_bundle(play, installed, tmp_path):
    status, said = play(installed / "run-all.yml", "--tags", "preflight", OSMETER_PYTHON="")
    assert status == 0, said
    python = str(installed / ".venv/bin/python")  # named, so that no system package is installed
    status, said = play(installed / "run-all.yml", *SMALL, OSMETER_PYTHON=python)
    assert status == 0, said
    assert read_manifest(tmp_path / "results/latest").complete
