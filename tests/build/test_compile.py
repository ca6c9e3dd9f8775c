import hashlib
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from osmeter.build import compile as building
from osmeter.build.compile import build_binary
from osmeter.errors import BadInput, BrokenRun
from tests.support.tiny_project import make_tiny_project, set_word

HERE = os.uname().machine
OTHER = "aarch64" if HERE == "x86_64" else "x86_64"

pytestmark = pytest.mark.usefixtures("cache")
needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")


def output_of(record):
    return subprocess.check_output([record.path], text=True).strip()


def test_the_record_describes_the_binary(project, tmp_path):
    record = build_binary(HERE, tmp_path / "out", root=project)
    assert record.path == tmp_path / "out" / f"osmeter-bench-{HERE}"
    assert output_of(record) == "one"
    assert record.sha256 == hashlib.sha256(record.path.read_bytes()).hexdigest()
    assert (record.toolchain, record.built_by) == ("pinned", "make")
    assert record.flags[:2] == ["-target", f"{HERE}-linux-musl"]
    assert record.lock_revision in (project / "flake.lock").read_text()


def test_without_a_folder_it_writes_to_the_cache_alone(project, cache):
    before = set(project.rglob("*"))
    assert build_binary(HERE, root=project).path.is_relative_to(cache)
    assert set(project.rglob("*")) == before


def test_it_compiles_again_only_when_a_source_or_header_has_changed(project):
    steps = []
    first = build_binary(HERE, root=project, announce=steps.append)
    assert build_binary(HERE, root=project, announce=steps.append) == first
    assert len(steps) == 1
    set_word(project, "two")
    assert output_of(build_binary(HERE, root=project)) == "two"
    assert output_of(first) == "one"  # a run under way keeps its binary


def test_it_compiles_again_when_an_experiments_c_file_has_changed(project):
    build_binary(HERE, root=project)
    source = project / "analysis/osmeter/experiments/word/word.c"
    source.write_text(source.read_text().replace("return WORD", 'return "edited"'))
    assert output_of(build_binary(HERE, root=project)) == "edited"


def test_the_bytes_depend_on_neither_the_folder_nor_stray_include_paths(
    project, tmp_path, cache, monkeypatch
):
    first = build_binary(HERE, root=project)
    shutil.rmtree(cache / "binaries")
    (tmp_path / "stdio.h").write_text("#error the wrong stdio.h\n")
    monkeypatch.setenv("CPATH", str(tmp_path))
    assert build_binary(HERE, root=make_tiny_project(tmp_path / "b")).sha256 == first.sha256


def test_builds_at_the_same_time_all_get_the_whole_binary(project, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        records = list(pool.map(lambda _: build_binary(HERE, tmp_path, root=project), range(3)))
    assert len({record.sha256 for record in records}) == 1
    assert output_of(records[0]) == "one"


def test_the_cache_forgets_the_least_recently_used_binary(project, monkeypatch):
    monkeypatch.setattr(building, "KEPT_BINARIES", 1)
    old = build_binary(HERE, root=project)
    set_word(project, "two")
    assert build_binary(HERE, root=project).path.exists()
    assert not old.path.exists()


def test_a_warning_is_an_error_in_the_compilers_own_words(project, tmp_path):
    good = build_binary(HERE, tmp_path, root=project)
    (project / "bench-src" / "bad.c").write_text("static int forgotten;\n")
    with pytest.raises(BrokenRun, match=r"bad\.c:1:12: error: unused variable 'forgotten'"):
        build_binary(HERE, tmp_path, root=project)
    assert output_of(good) == "one"


@needs_gcc
def test_cc_is_recorded_as_the_system_toolchain(project, monkeypatch):
    pinned = build_binary(HERE, root=project)
    monkeypatch.setenv("CC", "gcc -fno-plt")
    record = build_binary(HERE, root=project, builder="auto")
    assert (record.toolchain, record.built_by) == ("system", "make")
    assert record.compiler.startswith("gcc")
    assert record.flags[0] == "-fno-plt"
    assert record.sha256 != pinned.sha256
    assert output_of(record) == "one"


@needs_gcc
def test_cc_is_refused_for_an_architecture_that_it_does_not_build(project, monkeypatch):
    monkeypatch.setenv("CC", "gcc")
    with pytest.raises(BadInput, match=f"does not build for {OTHER}"):
        build_binary(OTHER, root=project)


@pytest.mark.parametrize(
    ("cc", "builder", "architecture", "message"),
    [
        ("no-such-compiler", "make", HERE, "'no-such-compiler', which does not run"),
        ("gcc '", "make", HERE, "which does not run"),
        ("gcc", "nix", HERE, "pinned compiler only"),
        ("", "cmake", HERE, "Valid choices: auto, nix, make"),
        ("", "make", "riscv64", "Valid choices: x86_64, aarch64, macos-x86_64"),
    ],
)
def test_a_bad_choice_is_named(project, monkeypatch, cc, builder, architecture, message):
    monkeypatch.setenv("CC", cc)
    with pytest.raises(BadInput, match=message):
        build_binary(architecture, root=project, builder=builder)


def test_a_damaged_toolchain_file_is_named(project):
    (project / "bench-src" / "toolchain.json").write_text('{"ziglang": 17}')
    with pytest.raises(BadInput, match=r"toolchain\.json: Expected `str`"):
        build_binary(HERE, root=project)
