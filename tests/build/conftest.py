import pytest

from osmeter.build.toolchain import read_toolchain
from osmeter.build.zig import ensure_zig, zig_environment
from osmeter.locations import project_root
from tests.support.tiny_project import make_tiny_project


@pytest.fixture
def project(tmp_path):
    return make_tiny_project(tmp_path / "a project")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A cache with no binaries and no memory of Nix, but with the compiler and its warm libc."""
    zig = ensure_zig(read_toolchain(project_root()), print).parent
    objects = zig.with_name("zig-cache")
    assert str(objects) == zig_environment()["ZIG_GLOBAL_CACHE_DIR"]
    objects.mkdir(exist_ok=True)
    folder = tmp_path / "cache" / "osmeter"
    folder.mkdir(parents=True)
    for shared in (zig, objects):
        (folder / shared.name).symlink_to(shared)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder.parent))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("OSMETER_BUILDER", "make")
    return folder
