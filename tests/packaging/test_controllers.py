"""Controllers other than this one: a Mac, and the Nix shell."""

import os
import shutil
import subprocess

import pytest

from osmeter.locations import project_root


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
@pytest.mark.parametrize("source", ["requirements/run.txt", "pyproject.toml"])
@pytest.mark.parametrize("python", ["3.10", "3.12", "3.14"])
@pytest.mark.parametrize("cpu", ["x86_64", "aarch64"])
def test_every_dependency_has_a_wheel_for_a_mac(source, python, cpu):
    """pip takes the newest release, even one that it would have to compile."""
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", source]
    command += ["--python-version", python, "--python-platform", f"{cpu}-apple-darwin"]
    wheels, newest = (
        subprocess.check_output([*command, *more], cwd=project_root(), text=True)
        for more in (["--only-binary", ":all:"], [])
    )
    assert wheels == newest


def test_the_nix_shell_uses_its_own_python_and_leaves_venv_alone(tmp_path):
    checkout, python = tmp_path / "checkout", tmp_path / "python"
    shutil.copytree(project_root() / "scripts", checkout / "scripts")
    shutil.copy(project_root() / "Makefile", checkout)
    for folder, name in ((checkout / ".venv", "venv"), (python, "nix")):
        (folder / "bin").mkdir(parents=True)
        (folder / "bin/osmeter").write_text(f"#!/bin/sh\necho {name}\n")
        (folder / "bin/osmeter").chmod(0o755)
    shell = os.environ | {"OSMETER_NIX_PYTHON": str(python)}
    make = ["make", "--silent", "--no-print-directory", "build"]
    assert subprocess.check_output(make, cwd=checkout, env=shell) == b"nix\n"
    assert subprocess.check_output(checkout / ".venv/bin/osmeter") == b"venv\n"
