import json
import shutil
import subprocess

import pytest

from osmeter.bundle import limits
from osmeter.bundle.opening import Bundle
from osmeter.bundle.sums import write_sums
from osmeter.derive.seal import seal
from osmeter.derive.verify import verify
from osmeter.errors import BadInput, Finding
from tests.support.sealed import sealed_bundle


@pytest.fixture(scope="module")
def original(binary, tmp_path_factory):
    return sealed_bundle(binary, tmp_path_factory.mktemp("bundle"))


@pytest.fixture
def bundle(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def edit_manifest(bundle, **changes):
    path = bundle / "manifest.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))
    write_sums(bundle)


def test_a_sealed_bundle_verifies_and_sha256sum_agrees(bundle):
    assert "The tables follow from the raw data." in verify(bundle)
    assert Bundle(bundle).manifest.complete
    subprocess.run(["sha256sum", "--quiet", "--strict", "-c", "SHA256SUMS"], cwd=bundle, check=True)


def test_rounds_keep_their_pass_and_give_the_interval(bundle):
    opened = Bundle(bundle)
    row = opened.summary[0]
    rounds = [r for r in opened.rounds if r.key == row.key]
    assert [(r.pass_number, r.round_number) for r in rounds][2:4] == [(1, 3), (2, 4)]
    assert (row.low, row.high) == (min(r.value for r in rounds), max(r.value for r in rounds))


def test_a_report_or_a_finder_s_file_is_no_damage(bundle):
    (bundle / "report").mkdir()
    (bundle / "report" / "index.html").write_text("x")
    (bundle / "raw" / ".DS_Store").write_text("x")
    assert "The tables follow from the raw data." in verify(bundle)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: (b / "summary.csv").write_text("x"), "summary.csv has changed"),
        (lambda b: (b / "raw/alpha/loop.pass1.jsonl").unlink(), "loop.pass1.jsonl is missing"),
        (lambda b: (b / "raw/alpha/more.jsonl").write_text(""), "more.jsonl was added"),
        (lambda b: (b / "SHA256SUMS").unlink(), "SHA256SUMS: it is missing"),
        (lambda b: (b / "SHA256SUMS").write_text("nonsense"), "line 1 is not a sum"),
        (lambda b: (b / "manifest.json").write_text("{"), "manifest.json"),
    ],
)
def test_damage_is_named(bundle, damage, message):
    damage(bundle)
    with pytest.raises(Finding, match=message):
        verify(bundle)


def test_a_figure_edited_along_with_its_sum_is_still_caught(bundle):
    header, first, *rest = (bundle / "summary.csv").read_text().splitlines()
    cells = first.split(",")
    cells[4] = str(float(cells[4]) * 0.99)
    (bundle / "summary.csv").write_text("\n".join([header, ",".join(cells), *rest]))
    write_sums(bundle)
    with pytest.raises(Finding, match=r"does not follow from the raw data.*timer\.read.*value is"):
        verify(bundle)


def test_an_older_analysis_is_not_damage(bundle):
    edit_manifest(bundle, analysis_version=0)
    assert any("not damage" in remark for remark in verify(bundle))


def test_a_newer_format_is_refused_by_name(bundle):
    edit_manifest(bundle, format=2, version="9.0", parameters="changed")
    with pytest.raises(BadInput, match=r"format 2, written by osmeter 9\.0.*upgrade"):
        verify(bundle)


def test_input_past_a_limit_is_refused(bundle):
    edit_manifest(bundle, parameters={"experiments": [], "rounds_per_pass": [1] * 50_000})
    with pytest.raises(BadInput, match="limit of 10,000 rounds"):
        verify(bundle)
    (bundle / "manifest.json").write_text('{"format": 1, "x": ' + "[" * 100_000)
    with pytest.raises(BadInput, match="nested deeper"):
        verify(bundle)
    with (bundle / "manifest.json").open("wb") as file:
        file.truncate(limits.MAX_JSON_BYTES + 1)
    with pytest.raises(BadInput, match="larger than the limit"):
        verify(bundle)


def test_too_many_rows_are_refused(bundle):
    (bundle / "rounds.csv").write_bytes(b"\n" * (limits.MAX_ROWS + 1))
    write_sums(bundle)
    with pytest.raises(BadInput, match="limit of 2,000,000 rows"):
        verify(bundle)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace('{"type":"end"}\n', ""), "cut off"),
        (lambda text: text[:-30], "damaged"),
        (lambda text: text.replace("backward_steps", "other"), "cannot be analysed"),
    ],
)
def test_a_broken_raw_file_costs_only_its_own_rows(bundle, spoil, cause):
    for path in (bundle / "raw" / "alpha").glob("timer.*"):
        path.write_text(spoil(path.read_text()))
    manifest = seal(bundle)
    assert not manifest.complete
    assert cause in manifest.problems[0]
    rows = Bundle(bundle).summary
    assert {(r.status, r.value) for r in rows if r.metric == "timer.read"} == {("failed", None)}
    assert all(row.rounds == 6 for row in rows if row.metric == "loop.iteration")
    assert any("incomplete" in remark for remark in verify(bundle))


def test_an_unfinished_run_cannot_pass_for_complete(bundle):
    (bundle / "raw/alpha/loop.pass2.jsonl").unlink()
    assert seal(bundle).problems == ["alpha: not finished: loop"]
    edit_manifest(bundle, complete=True)
    with pytest.raises(Finding, match="marked complete"):
        verify(bundle)


def test_a_host_s_name_cannot_leave_the_bundle(binary, tmp_path):
    folder = sealed_bundle(binary, tmp_path / "b", host="../é x", experiments=["loop"], passes=[1])
    assert [path.name for path in tmp_path.iterdir()] == ["b"]
    assert Bundle(folder).summary[0].host == "../é x"
    assert "The tables follow from the raw data." in verify(folder)
