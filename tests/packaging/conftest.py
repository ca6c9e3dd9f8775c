import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from osmeter.locations import project_root


@pytest.fixture(scope="package")
def public():
    """A folder that other users may enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory(prefix="osmeter-packaging-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


@pytest.fixture(scope="package")
def repository(public):
    """The working tree, committed to a repository of its own: what is tested is what is here."""
    folder = public / "repository"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=project_root(), text=True).split("\0"):
        if name and os.path.lexists(project_root() / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(project_root() / name, folder / name, follow_symlinks=False)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "test"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="package")
def commit(repository):
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=repository, text=True).strip()


@pytest.fixture(scope="package")
def wheel(repository, public):
    """Built from the sdist, as `python -m build` does, so that it proves both."""
    pytest.importorskip("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-d", public, "-t"]
    subprocess.run([*build, "sdist"], cwd=repository, check=True)
    (sdist,) = public.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(public)
    subprocess.run([*build, "wheel"], cwd=str(sdist).removesuffix(".tar.gz"), check=True)
    (built,) = public.glob("*.whl")
    return built
