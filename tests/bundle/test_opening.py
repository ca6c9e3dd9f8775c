"""Every command that opens a bundle meets damage, and input past a limit, with a clean error."""

import json
import os
import re
import tarfile

import pytest

from osmeter.bundle import limits
from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import write_sums
from osmeter.derive.seal import seal
from osmeter.derive.verify import verify
from osmeter.errors import BadInput
from tests.support.kept_bundles import FIXTURES

COMMANDS = {
    "verify": [],
    "show": [],
    "report": ["-o", "report"],
    "pack": ["-o", "packed.tar.gz"],
    "compare": [FIXTURES[-1]],
    "reproduce": ["--dry-run"],
}


def replace(name, pattern, new, reseal=True):
    def damage(folder):
        path = next(folder.glob(name))
        text, count = re.subn(pattern, new, path.read_text(), count=1)
        assert count
        path.write_text(text)
        if reseal:
            write_sums(folder)

    return damage


def remove(name):
    return lambda folder: (folder / name).unlink()


def link(folder):
    (folder / "summary.csv").rename(folder / "elsewhere")
    (folder / "summary.csv").symlink_to("elsewhere")


FIGURE = r"(,timer\.read,[^,]*,ns,)[^,]*"
DAMAGE = {
    "no manifest": (remove("manifest.json"), 1, "manifest.json"),
    "cut manifest": (replace("manifest.json", r'"seed"[^$]*', ""), 1, "manifest.json"),
    "wrong type": (replace("manifest.json", r'"seed": \d+', '"seed": []'), 1, "seed"),
    "format 0": (replace("manifest.json", '"format": 1', '"format": 0'), 1, "no format 0"),
    "newer": (replace("manifest.json", '"format": 1', '"format": 7'), 2, "format 7"),
    "nested": (replace("manifest.json", "{", '{"x":' + "[" * 99), 2, "32 levels"),
    "twice": (replace("manifest.json", r'("experiments": \[)', r'\1"loop",'), 1, "twice"),
    "machine": (replace("machines/*", '"host"', '"ghost"'), 1, "host"),
    "no summary": (remove("summary.csv"), 1, "summary.csv"),
    "link": (link, 1, "summary.csv"),
    "not a number": (replace("summary.csv", FIGURE, r"\1fast"), 1, "summary.csv: line"),
    "huge": (replace("summary.csv", FIGURE, r"\g<1>1e308"), 1, "summary.csv: line"),
    "tiny": (replace("summary.csv", FIGURE, r"\g<1>1e-320"), 1, "summary.csv: line"),
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("kind", DAMAGE)
def test_each_command_names_the_damage(cli, kept, command, kind):
    damage, status, cause = DAMAGE[kind]
    damage(kept)
    done = cli(command, kept, *COMMANDS[command])
    assert done.status == status
    assert cause in done.err


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_passes_an_edited_figure_or_a_cut_archive(cli, kept, command, tmp_path):
    replace("summary.csv", FIGURE, r"\g<1>1.5", reseal=False)(kept)
    (tmp_path / "cut.tar.gz").write_bytes(FIXTURES[-1].read_bytes()[:-500])
    for path, cause in ((kept, "summary.csv has changed"), ("cut.tar.gz", "cut short")):
        done = cli(command, path, *COMMANDS[command])
        assert done.status == 1
        assert cause in done.err


def test_damage_in_an_archive_is_placed_in_the_archive(cli, kept):
    DAMAGE["wrong type"][0](kept)
    with tarfile.open("theirs.tar.gz", "w:gz") as tar:
        tar.add(kept, "run")
    assert "damaged: theirs.tar.gz/manifest.json" in cli("verify", "theirs.tar.gz").err


def test_a_pipe_is_refused_rather_than_waited_on(cli):
    os.mkfifo("pipe")
    assert "is a pipe" in cli("verify", "pipe").err


@pytest.mark.parametrize(
    ("hosts", "passes", "series", "what"),
    [
        (1001, 1, 1, "1,000 hosts"),
        (1000, 100, 1, "200,000 raw files"),
        (1, 1, 2049, "2,048 series"),
    ],
)
def test_a_manifest_cannot_ask_for_endless_work(kept, hosts, passes, series, what):
    manifest = json.loads((kept / "manifest.json").read_text())
    manifest["clients"] = dict.fromkeys(map(str, range(hosts)))
    manifest["parameters"]["rounds_per_pass"] = [1] * passes
    manifest["parameters"]["series"] = {"0": {"loop": [{}] * series}}
    (kept / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(BadInput, match=f"limit of {what}"):
        Bundle(kept)


def test_brackets_in_text_are_not_nesting(tmp_path):
    texts = ["\\", '"' + "[" * 99, "", "{" * 99 + '\\"']
    (tmp_path / "x").write_text(json.dumps(texts))
    assert limits.read_json(tmp_path / "x", list) == texts
    (tmp_path / "x").write_text(json.dumps(["\\", "]" * 99])[:-1] + "," + "[" * 32)
    with pytest.raises(BadInput, match="nested deeper"):
        limits.read_json(tmp_path / "x", list)


def test_rows_are_counted_whatever_ends_them_and_so_are_one_row_s_rounds(kept):
    header, row, *_ = (kept / "rounds.csv").read_text().splitlines(keepends=True)
    for rows, limit in (
        ("\r" * limits.MAX_ROWS, "2,000,000 rows"),
        (row * 10_001, "10,000 rounds"),
    ):
        (kept / "rounds.csv").write_text(header + rows)
        with pytest.raises(BadInput, match=limit):
            _ = Bundle(kept).rounds


def test_a_huge_folder_is_refused_before_it_is_read(kept):
    for number in range(1 + limits.MAX_FOLDER_BYTES // limits.MAX_FILE_BYTES):
        with (kept / "raw" / f"sparse{number}").open("wb") as file:
            file.truncate(limits.MAX_FILE_BYTES)
    with pytest.raises(BadInput, match="limit of 8 GiB"):
        verify(kept)


@pytest.mark.parametrize(
    ("pattern", "new", "cause"),
    [
        (r"\n", "\n" * (limits.MAX_RECORDS + 1), "200,000 records"),
        (r'"round":1', '"round":10001', "round beyond"),
        (r'("audit".*"elapsed_ns":)\d+', r"\g<1>" + "9" * 400, "is damaged"),
        (r'"core_hz":[^}]*', '"core_hz":1e308', "cannot be analysed"),
        (r'"output":"[^"]*', '"output":"absent', "cannot be analysed"),
        (r'"output":"[^"]*', '"output":"' + "long" * 99, "cannot be analysed"),
    ],
    ids=["records", "rounds", "audit", "overflow", "no output", "long name"],
)
def test_nonsense_in_a_raw_file_costs_only_its_experiment(kept, pattern, new, cause):
    seal(kept)  # notes may have been reworded since it was kept
    before = Bundle(kept).summary
    replace("raw/*/page_fault.pass1.jsonl", pattern, new)(kept)
    assert cause in seal(kept).problems[0]
    after = Bundle(kept).summary
    assert [row.key for row in after] == [row.key for row in before]
    changed = {row.metric for row, old in zip(after, before, strict=True) if row != old}
    assert "page_fault" in changed
    assert all(metric.startswith("page_fault") for metric in changed)
    assert "The tables follow from the raw data." in verify(kept)
