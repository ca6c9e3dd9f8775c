import contextlib
import gzip
import random
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given

from osmeter.bundle import archive
from osmeter.errors import BadInput, Finding
from tests.support.mutation import fuzzing_rounds, mutated_bytes, randoms


def entry(name, content=b"", **fields):
    info = tarfile.TarInfo(name)
    info.size = len(content)
    for field, value in fields.items():
        setattr(info, field, value)
    padding = bytes(-len(content) % tarfile.BLOCKSIZE)
    return info.tobuf() + content + padding


GOOD = entry("run/manifest.json", b"{}") + entry("run/raw/a/x.jsonl", b"line\n")


def unpack(folder, entries):
    (folder / "archive").write_bytes(gzip.compress(entries + bytes(1024), compresslevel=1))
    return archive.unpack(folder / "archive", folder / "into")


@pytest.mark.parametrize("top", ["", "./", "run/", "results/run/"])
def test_the_bundle_is_found_wherever_tar_was_run(tmp_path, top):
    entries = entry(f"{top}manifest.json", b"{}") + entry(f"{top}._manifest.json", b"Finder")
    folder = unpack(tmp_path, entries)
    assert [path.read_text() for path in folder.iterdir()] == ["{}"]


def test_no_file_is_unpacked_as_a_program(tmp_path):
    folder = unpack(tmp_path, entry("manifest.json", mode=0o4777))
    assert not (folder / "manifest.json").stat().st_mode & 0o7111


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (entry("../outside"), "leads outside"),
        (entry("run/../../outside"), "leads outside"),
        (entry("run/link", type=tarfile.SYMTYPE, linkname=".."), "is a link"),
        (entry("run/link", type=tarfile.LNKTYPE, linkname="run/manifest.json"), "is a link"),
        (entry("run/device", type=tarfile.CHRTYPE), "a device"),
        (entry("run/pipe", type=tarfile.FIFOTYPE), "special file"),
        (entry("run/manifest.json"), "twice"),
        (entry("run/manifest.json/below"), "twice"),
        (entry("a/" * 20 + "deep"), "folders deep"),
        (entry("run/" + "long" * 100), "too long a name"),
        (entry("run/huge", size=2**40), "more than 1,024 MiB"),
        (entry("run/x", pax_headers={"comment": "x" * 200_000}), "header"),
        (entry("other/manifest.json"), "2 manifest.json files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsafe_archive_is_refused(tmp_path, bad, reason):
    with pytest.raises(BadInput, match=reason):
        unpack(tmp_path, GOOD + bad)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["archive", "into"]


def test_an_absolute_path_is_refused(tmp_path):
    with pytest.raises(BadInput, match="leads outside"):
        unpack(tmp_path, entry(str(tmp_path / "outside")))
    assert not (tmp_path / "outside").exists()


def test_too_many_entries_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ENTRIES", 200)
    with pytest.raises(BadInput, match="more than 200 entries"):
        unpack(tmp_path, entry("run", type=tarfile.DIRTYPE) * (archive.MAX_ENTRIES + 1))


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:-8] + bytes(8)])
def test_a_cut_or_altered_archive_is_a_finding(tmp_path, damage):
    (tmp_path / "archive").write_bytes(damage(gzip.compress(GOOD + bytes(20_000))))
    with pytest.raises(Finding, match="damaged or cut short"):
        archive.unpack(tmp_path / "archive", tmp_path / "into")


def test_an_extended_header_with_an_absurd_length_is_a_finding(tmp_path):
    header = entry("pax", b"9" * 30 + b" path=run/name\n", type=tarfile.XHDTYPE)
    with pytest.raises(Finding, match="damaged or cut short"):
        unpack(tmp_path, GOOD + header + entry("x"))


def test_another_kind_of_file_is_named_as_such(tmp_path):
    (tmp_path / "archive").write_text("metric,value")
    with pytest.raises(BadInput, match=r"not a \.tar\.gz"):
        archive.unpack(tmp_path / "archive", tmp_path / "into")


def assert_unpacked_or_refused(source):
    name = mutated_bytes(b"run/raw/a/y.jsonl", source).decode("latin-1").lstrip("/")
    records = b"21 path=run/raw/name\n9 size=0\n"
    extended = entry("pax", mutated_bytes(records, source), type=tarfile.XHDTYPE) + entry("x")
    entries = source.choice([mutated_bytes(GOOD, source), GOOD + entry(name), GOOD + extended])
    with tempfile.TemporaryDirectory() as scratch:
        with contextlib.suppress(BadInput, Finding):
            unpack(Path(scratch), entries)
        assert sorted(path.name for path in Path(scratch).iterdir()) == ["archive", "into"]


@given(randoms)
def test_a_damaged_archive_is_unpacked_or_refused(source):
    assert_unpacked_or_refused(source)


@pytest.mark.slow
@pytest.mark.timeout(0)
def test_fuzzing_finds_nothing():
    for seed in fuzzing_rounds():
        assert_unpacked_or_refused(random.Random(seed))
