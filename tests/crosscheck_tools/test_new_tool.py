"""A new cross-check tool is new files only: here dd, with an experiment that runs it."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from osmeter.build.sources import benchmark_sources
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import spec_series
from osmeter.catalog.tools import tools
from osmeter.locations import project_root
from tests.support.scratch_project import ScratchProject

NEEDED_BY_PACKAGES_SH = "awk cat dirname echo env mktemp rm sed sh sort uname xargs"


def add_new_file(source, target):
    assert not Path(target).exists()
    shutil.copy(source, target)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = ScratchProject(tmp_path_factory.mktemp("project"))
    files = Path(__file__).with_name("new_files")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(files, project.package, False, ignore, add_new_file, dirs_exist_ok=True)
    return project


@pytest.fixture(scope="module")
def bundle(project):
    return project.measure("zeros")


def test_the_catalog_has_it(project):
    code = "from osmeter.catalog.tools import tools; print(tools()['dd'].version_option)"
    assert project.python("-c", code) == "--version\n"


def test_it_cross_checks_a_row_and_inspect_reads_its_output(project, bundle):
    (check,) = (check for check in Bundle(bundle).checks if check.against == "dd")
    (output,) = bundle.glob("raw/*/*.dd.txt")
    (row,) = json.loads(project.osmeter("inspect", output, "--json"))["rows"]
    assert (row["metric"], row["value"]) == ("zeros.rate", pytest.approx(check.theirs, rel=1e-4))


def test_its_output_can_still_be_read_after_redaction(project, bundle):
    project.osmeter("pack", bundle, "--redact", "-o", "public.tar.gz")
    assert "The tables follow from the raw data" in project.osmeter("verify", "public.tar.gz")
    with open_bundle(project.root / "public.tar.gz") as public:
        (output,) = public.folder.glob("raw/*/*.dd.txt")
        assert "records out" in output.read_text()


def test_make_installs_it(project, tmp_path):
    """On a PATH that has the script's own needs, and an apt-get that only takes notes."""
    for program in NEEDED_BY_PACKAGES_SH.split():
        (tmp_path / program).symlink_to(shutil.which(program))
    log = tmp_path / "log"
    fakes = {"id": "echo 0", "apt-get": 'echo "$@" >>$LOG', "debconf-set-selections": "cat >>$LOG"}
    for program, script in fakes.items():
        (tmp_path / program).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / program).chmod(0o755)
    environment = {"PATH": str(tmp_path), "LOG": str(log)}
    subprocess.run([project.root / "scripts/packages.sh", "run"], env=environment, check=True)
    *before, install = log.read_text().splitlines()
    assert "coreutils coreutils/question boolean false" in before
    assert {"coreutils", "fio", "iputils-ping"} <= set(install.split())
    assert "likwid" not in install


def test_every_tool_that_a_spec_runs_is_in_the_catalog():
    series = (each for name in specs() for each in spec_series(name, "full"))
    assert {each["tool"] for each in series if "tool" in each} <= set(tools())


@pytest.mark.parametrize("program", tools())
def test_the_binary_advises_the_same_packages(program):
    tool = tools()[program]
    code = "".join(path.read_text() for path in benchmark_sources(project_root()).values())
    assert all(f'"{name}"' in code for name in (tool.apt, tool.dnf, tool.ubuntu) if name)
