"""Fetching the compiler, with a real installer and a small wheel in a local folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest

import osmeter
from osmeter.build.toolchain import Toolchain, Wheel
from osmeter.build.zig import ensure_zig, zig_folder
from osmeter.errors import BrokenRun

WHEEL_FILES = {
    "ziglang/zig": "#!/bin/sh\necho 0.0.1\n",
    "ziglang-0.0.1.dist-info/METADATA": "Metadata-Version: 2.1\nName: ziglang\nVersion: 0.0.1\n",
    "ziglang-0.0.1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: false\n",
    "ziglang-0.0.1.dist-info/RECORD": "ziglang/zig,,\n",
}


def pinned_to(sha256):
    return Toolchain("0.0.1", {"here": Wheel("any", sha256)}, {}, [], [])


@pytest.fixture
def toolchain(tmp_path, monkeypatch):
    wheel = tmp_path / "ziglang-0.0.1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in WHEEL_FILES.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, text)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    (tmp_path / "uv.toml").write_text(f"no-index = true\nfind-links = ['{tmp_path}']\n")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))
    return pinned_to(hashlib.sha256(wheel.read_bytes()).hexdigest())


def test_builds_at_the_same_time_fetch_it_once(toolchain):
    fetches = []
    with ThreadPoolExecutor(3) as pool:
        programs = list(pool.map(lambda _: ensure_zig(toolchain, fetches.append), range(3)))
    assert len(fetches) == 1
    assert {subprocess.check_output([program]) for program in programs} == {b"0.0.1\n"}


@pytest.mark.usefixtures("toolchain")
def test_a_wheel_with_another_hash_is_refused_and_nothing_is_kept():
    toolchain = pinned_to("0" * 64)
    with pytest.raises(BrokenRun, match=r"(?is)hash.*setting CC"):
        ensure_zig(toolchain, print)
    assert [path.name for path in zig_folder(toolchain).parent.iterdir()] == ["ziglang.lock"]


@pytest.mark.parametrize("maker", ["venv", "uv"])
def test_it_is_fetched_from_an_environment_that_has_no_pip(toolchain, tmp_path, monkeypatch, maker):
    if maker == "venv":
        venv.create(tmp_path / "bare", with_pip=False, symlinks=True)
        monkeypatch.setenv("PATH", os.defpath)
    elif shutil.which("uv"):
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, tmp_path / "bare"], check=True)
        monkeypatch.delenv("PIP_FIND_LINKS")  # only uv is told where the wheel is
    else:
        pytest.skip("needs uv")
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    for package in (msgspec, osmeter):
        (libraries / package.__name__).symlink_to(Path(package.__file__).parent)
    script = (
        "import importlib.util; assert not importlib.util.find_spec('pip')\n"
        "from osmeter.build.toolchain import *; from osmeter.build.zig import ensure_zig\n"
        f"ensure_zig({toolchain!r}, print)"
    )
    environment = os.environ | {"PYTHONPATH": str(libraries)}
    subprocess.run([tmp_path / "bare/bin/python", "-c", script], env=environment, check=True)
    assert subprocess.check_output([zig_folder(toolchain) / "zig"]) == b"0.0.1\n"


def test_with_no_installer_at_all_the_error_names_the_ways_out(toolchain, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "pip", None)
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_config_var", lambda _: None)
    with pytest.raises(BrokenRun, match="needs pip or uv"):
        ensure_zig(toolchain, print)
