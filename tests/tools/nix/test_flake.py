"""The flake under a real Nix, with the stand-in for nixpkgs."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from osmeter import __version__
from osmeter.build.flake import NIX, copy_flake
from osmeter.build.provenance import read_lock_revision
from osmeter.build.toolchain import read_toolchain
from osmeter.errors import Finding
from osmeter.locations import project_root
from tools.nix.same_bytes import Hashes, judge
from tools.nix.stand_in import prepare_stand_in, store_options

TOOLCHAIN = read_toolchain(project_root())
needs_nix = pytest.mark.skipif(
    not (shutil.which("nix") and shutil.which("busybox")), reason="needs nix and busybox"
)


@pytest.fixture
def flake(tmp_path):
    root = tmp_path / "flake"
    copy_flake(project_root(), root)
    tools = "analysis/osmeter/crosscheck_tools"
    shutil.copytree(project_root() / tools, root / tools)
    for name in ("pyproject.toml", "analysis/osmeter/__init__.py"):
        shutil.copy(project_root() / name, root / name)
    return root


def nix(flake, *arguments):
    environment = os.environ | {"XDG_CACHE_HOME": str(flake.with_name("cache"))}
    return subprocess.run(
        [*NIX, *arguments], cwd=flake, env=environment, capture_output=True, text=True
    )


def evaluate(flake, output):
    """The derivations of one output, for every system."""
    paths = "builtins.mapAttrs (_: builtins.mapAttrs (_: package: package.drvPath))"
    options = prepare_stand_in(flake.parent)
    return nix(flake, "eval", "--json", f"path:.#{output}", "--apply", paths, *options)


@needs_nix
@pytest.mark.parametrize(
    ("output", "names"),
    [
        ("packages", {"default", "osmeter-bench", "osmeter-bench-x86_64", "osmeter-bench-aarch64"}),
        ("checks", {"programs-start", "osmeter-bench-x86_64", "osmeter-bench-aarch64"}),
        ("devShells", {"default"}),
    ],
)
def test_each_output_evaluates_on_linux_and_macos(flake, output, names):
    done = evaluate(flake, output)
    assert done.returncode == 0, done.stderr
    by_system = json.loads(done.stdout)
    assert {"x86_64-linux", "aarch64-linux", "x86_64-darwin", "aarch64-darwin"} == set(by_system)
    assert all(names <= set(derivations) for derivations in by_system.values())


@needs_nix
def test_the_package_takes_its_version_from_the_source(flake):
    expression = "(import ./nix/project.nix { lib = import ./lib.nix; python3 = null; }).version"
    shutil.copy(project_root() / "tools/nix/stand-in/lib.nix", flake)
    options = store_options(flake.parent)
    assert nix(flake, "eval", "--raw", "--impure", "--expr", expression, *options).stdout == (
        __version__
    )


@needs_nix
@pytest.mark.parametrize("output", ["packages", "devShells"])
def test_a_new_tools_package_is_asked_of_nixpkgs(flake, output):
    (flake / "analysis/osmeter/crosscheck_tools/new.yml").write_text("nixpkgs: unheard-of\n")
    assert "attribute 'unheard-of' missing" in evaluate(flake, output).stderr


@needs_nix
def test_a_dependency_that_nobody_looked_up_in_nixpkgs_fails(flake):
    pyproject = flake / "pyproject.toml"
    pyproject.write_text(pyproject.read_text().replace('"numpy', '"unheard-of'))
    assert "attribute 'unheard-of' missing" in evaluate(flake, "packages").stderr


@needs_nix
def test_the_lock_answers_the_flakes_input(flake):
    options = ["--no-update-lock-file", "--offline", *store_options(flake.parent)]
    done = nix(flake, "flake", "metadata", "path:.", *options)
    assert f"github:NixOS/nixpkgs/{read_lock_revision(flake)}" in done.stdout, done.stderr


def test_different_bytes_are_a_finding_and_both_hashes_are_shown(capsys):
    with pytest.raises(Finding, match="different bytes for aarch64"):
        judge([Hashes("x86_64", "aa", "aa"), Hashes("aarch64", "bb", "cc")])
    assert "aarch64  nix   bb\naarch64  make  cc" in capsys.readouterr().out


@needs_nix
@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_nix_and_make_build_the_same_bytes():
    done = subprocess.run(
        [sys.executable, "-m", "tools.nix"], cwd=project_root(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for architecture in TOOLCHAIN.targets:
        lines = [line for line in done.stdout.splitlines() if line.startswith(architecture)]
        by_nix, by_make = (line.split()[-1] for line in lines)
        assert by_nix == by_make
