import subprocess

import pytest

from osmeter.build.provenance import Source, read_lock_revision, read_source


@pytest.fixture
def commit(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "a"], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def test_a_new_file_makes_a_checkout_dirty(tmp_path, commit):
    assert read_source(tmp_path) == Source(commit, dirty=False)
    (tmp_path / "new.c").touch()
    assert read_source(tmp_path) == Source(commit, dirty=True)


@pytest.mark.usefixtures("commit")
def test_a_copy_inside_another_repository_does_not_take_its_commit(tmp_path):
    (tmp_path / "copy").mkdir()
    assert read_source(tmp_path / "copy") == Source(None, None)
    assert read_lock_revision(tmp_path / "copy") is None
