"""A bundle that a release wrote opens whole in every later one. See docs/testing.md."""

import csv
import json
import re
import shutil

import msgspec
import pytest

from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.sums import summed_files, write_sums
from osmeter.catalog.discovery import specs
from osmeter.derive import verify as verifying
from osmeter.derive.analysis import ANALYSIS_VERSION
from osmeter.derive.repair import repair_tables
from osmeter.errors import Finding
from tests.support.kept_bundles import FIXTURES

each_fixture = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)


def holds(ours, written):
    """Whether nothing that was written is lost. Later releases may add fields."""
    if isinstance(written, dict):
        return all(key in ours and holds(ours[key], item) for key, item in written.items())
    if isinstance(written, list):
        return len(ours) == len(written) and all(map(holds, ours, written))
    return ours == written


@pytest.fixture
def later_specs():
    yield specs()
    specs.cache_clear()


def test_the_first_format_is_kept_and_so_is_this_analysis(kept):
    assert FIXTURES[0].name == "format1-analysis001.tar.gz"
    assert Bundle(kept).manifest.analysis_version == ANALYSIS_VERSION, "keep a new bundle"


@each_fixture
def test_every_field_and_figure_is_read(fixture):
    with open_bundle(fixture) as bundle:
        documents = {"manifest.json": bundle.manifest}
        documents |= {f"machines/{host}.json": each for host, each in bundle.machines.items()}
        assert len(documents) > 1
        for name, ours in documents.items():
            assert holds(msgspec.to_builtins(ours), json.loads((bundle.folder / name).read_text()))
        for name, column in (("summary", "value"), ("rounds", "value"), ("checks", "ours")):
            with (bundle.folder / f"{name}.csv").open(newline="") as file:
                written = [row[column] for row in csv.DictReader(file)]
            assert len(written) > 100
            read = [getattr(row, column) for row in getattr(bundle, name)]
            assert read == [float(cell) if cell else None for cell in written]


@each_fixture
def test_it_verifies(cli, fixture):
    done = cli("verify", fixture)
    advice = "The same raw data gives other tables now: raise ANALYSIS_VERSION."
    assert (done.status, done.err) == (0, ""), advice


@each_fixture
def test_it_is_shown_reported_and_compared(cli, fixture, tmp_path):
    with open_bundle(fixture) as bundle:
        rows, cpu = bundle.summary, next(iter(bundle.machines.values())).cpu.model
    shown = cli("show", fixture, "--all")
    assert shown.status == 0
    assert f"{len(rows)} rows" in shown.out

    assert cli("report", fixture, "-o", "report").status == 0
    assert cpu in (tmp_path / "report" / "index.html").read_text()

    compared = cli("compare", fixture, fixture, "--json")
    assert compared.status == 0
    ratios = [row["ratio"] for row in json.loads(compared.out)["rows"]]
    assert len(ratios) == len(rows)
    assert {ratio for ratio in ratios if ratio is not None} == {1}


@each_fixture
def test_it_holds_no_path_or_address(fixture):
    with open_bundle(fixture) as bundle:
        for name in summed_files(bundle.folder):
            text = (bundle.folder / name).read_text()
            assert not re.search(r"/(home(?!/redacted)|root|tmp|Users|var|work)\b", text), name
            assert set(re.findall(r"\b\d+\.\d+\.\d+\.\d+\b", text)) <= {"127.0.0.1"}, name


def test_a_derivation_that_changes_unannounced_is_caught(kept, later_specs):
    later_specs["syscall"] = msgspec.structs.replace(later_specs["syscall"], headline=[])
    with pytest.raises(Finding, match="headline is True, not False"):
        verifying.verify(kept)


def test_a_later_analysis_checks_the_sums_and_derives_nothing(cli, kept, later_specs, monkeypatch):
    later_specs["syscall"] = msgspec.structs.replace(later_specs["syscall"], headline=[])
    monkeypatch.setattr(verifying, "ANALYSIS_VERSION", ANALYSIS_VERSION + 1)
    assert "That is not damage" in cli("verify", kept).out
    assert cli("pack", kept, "--redact", "-o", "again.tar.gz").status == 0
    (kept / "checks.csv").write_text("")
    assert cli("verify", kept).status == 1


def test_a_later_method_excuses_only_its_own_rows(cli, kept, later_specs):
    later_specs["syscall"] = msgspec.structs.replace(later_specs["syscall"], method_version=999)
    original = (kept / "summary.csv").read_text()
    for metric, status in (("syscall", 0), (r"timer\.read", 1)):
        changed = re.sub(rf"(,{metric},[^,]*,ns,)", r"\g<1>1", original, count=1)
        assert changed != original
        (kept / "summary.csv").write_text(changed)
        write_sums(kept)
        assert cli("verify", kept).status == status


def test_rows_of_an_experiment_that_a_later_release_drops_are_still_shown(cli, kept, later_specs):
    del later_specs["syscall"], later_specs["clock"]
    assert re.search(r"another method for .*syscall", cli("verify", kept).out)
    assert "call=getppid" in cli("show", kept, "--all").out
    assert cli("report", kept, "--format", "md").status == 0
    assert "getppid" in next(kept.glob("report/*.md")).read_text()
    copy = shutil.copytree(kept, kept.with_name("copy"))
    assert '"getppid"' in cli("compare", kept, copy, "--json").out


def test_a_series_that_its_experiment_does_not_know_is_damage(kept):
    manifest = kept / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"kind": "major"', '"knid": "major"'))
    write_sums(kept)
    with pytest.raises(Finding, match="a series that its experiment does not know"):
        verifying.verify(kept)
    with pytest.raises(Finding, match="a series that its experiment does not know"):
        repair_tables(kept)
