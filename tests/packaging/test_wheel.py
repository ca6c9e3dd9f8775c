import importlib.metadata
import os
import re
import shutil
import subprocess
import sysconfig
import venv
import zipfile

import pytest

from osmeter.build.compile import build_binary
from osmeter.build.provenance import project_sha256, read_lock_revision, read_source
from osmeter.bundle.opening import open_bundle
from osmeter.locations import project_root


def test_the_wheel_has_every_file_of_the_package_and_all_that_a_run_reads(wheel, repository):
    def files(folder, *names):
        paths = (path for name in names for path in (folder / name, *(folder / name).rglob("*")))
        sources = (path for path in paths if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(folder).as_posix() for path in sources}

    packed = set(zipfile.ZipFile(wheel).namelist())
    names = ("run-all.yml", "playbooks", "roles", "plugins", "inventory", "bench-src")
    project = files(repository, *names)
    assert {f"osmeter/project/{name}" for name in project} <= packed
    package = files(repository / "analysis", "osmeter")
    tests = {name for name in package if re.search(r"/(test_|conftest\.py|recordings/)", name)}
    assert package - packed == tests


def test_the_editable_install_has_no_copy_of_them():
    assert not any("project" in file.parts for file in importlib.metadata.files("osmeter"))


@pytest.fixture
def site(wheel, tmp_path):
    venv.create(tmp_path / "environment", symlinks=True)
    (site,) = tmp_path.glob("environment/lib/*/site-packages")
    zipfile.ZipFile(wheel).extractall(site)
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return site


def osmeter(folder, *arguments):
    command = [folder / "environment/bin/python", "-m", "osmeter", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.mark.slow
def test_a_wheel_runs_a_users_experiment_with_its_python_and_stays_clean(site, tmp_path):
    example = project_root() / "tests/released/example"
    folder = shutil.copytree(example, tmp_path / "own" / "old")
    (folder / "NAME.c").write_text((example / "NAME.c").read_text().replace("NAME", "old"))
    osmeter(tmp_path, "new", "own/fresh")
    osmeter(tmp_path, "run", "--profile", "smoke", "--experiments", "own")
    with open_bundle(tmp_path / "results/latest") as bundle:
        assert {row.metric for row in bundle.summary if row.value} == {"my.metric", "fresh.time"}
        assert (list(bundle.manifest.user_experiments), bundle.manifest.source_dirty) == (
            ["old", "fresh"],
            False,
        )
    assert "to take the interrupt" in (tmp_path / "results/latest/report/index.html").read_text()


def test_an_unpacked_wheel_measures_with_the_checkouts_binary_and_knows_its_commit(
    site, repository, commit, tmp_path
):
    done = osmeter(tmp_path, "run", "--profile", "smoke", "--only", "syscall")
    assert "\x1b" not in done.stdout + done.stderr  # plain, since this is no terminal
    with open_bundle(tmp_path / "results/latest") as bundle:
        manifest = bundle.manifest
    here = build_binary(os.uname().machine)
    assert manifest.binary_sha256 == {here.architecture: here.sha256}
    assert (manifest.source_commit, manifest.source_dirty) == (commit, False)
    assert manifest.lock_revision == read_lock_revision(repository)
    assert manifest.source_sha256 == project_sha256(repository)
    with (site / "osmeter/experiments/syscall/spec.yml").open("a") as spec:
        spec.write("# edited\n")
    assert read_source(site / "osmeter/project") == (commit, True)
