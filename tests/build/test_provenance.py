import subprocess

import pytest

from osmeter.build.provenance import STAMP, Source, read_lock_revision, read_source, stamp_text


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


@pytest.mark.parametrize(
    ("edited", "dirty"),
    [
        ("experiments/x/spec.yml", True),
        ("experiments/added/added.c", True),
        ("project/bench-src/main.c", True),
        ("__pycache__/x.cpython-313.pyc", False),
    ],
)
def test_an_edit_makes_an_installed_copy_dirty(tmp_path, edited, dirty):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    write("experiments/x/spec.yml", "old")
    write("project/bench-src/main.c", "old")
    write(f"project/{STAMP}", '{"commit": "abc", "dirty": false}')
    write(f"project/{STAMP}", stamp_text(tmp_path / "project"))
    assert read_source(tmp_path / "project") == Source("abc", dirty=False)
    write(edited, "new")
    assert read_source(tmp_path / "project") == Source("abc", dirty)
