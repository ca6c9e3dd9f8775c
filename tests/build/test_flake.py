"""Choosing between Nix and make. tests/nix/ runs the real Nix; a script plays its faults here."""

import os
import shutil
import time

import pytest

from osmeter.build import flake
from osmeter.build.compile import build_binary
from osmeter.errors import BadInput, BrokenRun

HERE = os.uname().machine
OFFLINE = "printf 'error:\\n  … while fetching\\n  error: unable to download it\\n' >&2; exit 1"

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def install_nix(tmp_path, monkeypatch):
    """Returns a function that counts the builds that this Nix was asked for."""

    def install(banner="nix (Nix) 2.31.2", build=OFFLINE):
        log = tmp_path / "nix.log"
        log.touch()
        program = tmp_path / "bin" / "nix"
        program.parent.mkdir(exist_ok=True)
        program.write_text(
            f"#!/bin/sh\n[ \"$1\" = --version ] && exec echo '{banner}'\n"
            f"echo built >> '{log}'\n{build}\n"
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}:{os.defpath}")
        return lambda: len(log.read_text().split())

    return install


@pytest.fixture
def working_build(project, tmp_path):
    result = tmp_path / "store"
    build_binary(HERE, result / "bin", name="osmeter-bench", root=project)
    return f'until [ "$1" = --out-link ]; do shift; done; ln -s \'{result}\' "$2"'


def test_a_working_nix_is_used_once_for_the_same_sources(project, working_build, install_nix):
    builds = install_nix(build=working_build)
    records = [build_binary(HERE, root=project, builder="auto") for _ in range(2)]
    assert [record.built_by for record in records] == ["nix", "nix"]
    assert "by Nix" in records[0].description
    assert builds() == 1


def test_a_failing_nix_is_reported_and_left_alone_for_a_day(project, install_nix, cache):
    builds = install_nix()
    for _ in range(2):
        record = build_binary(HERE, root=project, builder="auto")
        assert (record.built_by, record.toolchain) == ("make", "pinned")
        assert record.description.endswith(": unable to download it)")
    assert builds() == 1
    long_ago = time.time() - flake.RETRY_AFTER_S - 1
    os.utime(cache / "nix-failure.txt", (long_ago, long_ago))
    build_binary(HERE, root=project, builder="auto")
    assert builds() == 2


def test_asking_for_nix_never_falls_back_and_success_clears_its_name(
    project, working_build, install_nix, monkeypatch
):
    install_nix()
    build_binary(HERE, root=project, builder="auto")
    monkeypatch.setenv("OSMETER_BUILDER", "nix")
    with pytest.raises(BrokenRun, match="unable to download it"):
        build_binary(HERE, root=project)
    install_nix(build=working_build)
    build_binary(HERE, root=project)
    assert build_binary(HERE, root=project, builder="auto").built_by == "nix"


def test_a_fault_in_the_sources_is_not_held_against_nix(project, install_nix):
    install_nix()
    (project / "bench-src" / "bad.c").write_text("not C\n")
    with pytest.raises(BrokenRun, match=r"bad\.c:1"):
        build_binary(HERE, root=project, builder="auto")
    assert flake.recent_failure() is None


def test_a_nix_too_old_for_nixpkgs_is_not_even_tried(project, install_nix):
    builds = install_nix(banner="nix (Nix) 2.8.0")
    assert "Nix 2.8.0 is older" in build_binary(HERE, root=project, builder="auto").description
    with pytest.raises(BadInput, match="Install a current Nix"):
        build_binary(HERE, root=project, builder="nix")
    assert builds() == 0


@pytest.mark.parametrize(
    "banner",
    [
        "nix (Nix) 2.18.0",
        "nix (Nix) 2.32.0pre20250901_1a2b3c4",
        "nix (Determinate Nix 3.8.2) 2.30.1",
        "nix (Lix, like Nix) 2.93.3\nSystem type: x86_64-linux",
    ],
)
def test_other_makes_of_nix_are_recognised(install_nix, banner):
    install_nix(banner=banner)
    assert flake.why_nix_is_unusable() is None


def test_a_machine_without_nix_says_so(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("nix")
    assert "Nix is not installed" in build_binary(HERE, root=project, builder="auto").description
