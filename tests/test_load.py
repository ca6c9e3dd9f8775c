"""`osmeter.load`."""

import csv
import subprocess
import sys

import pytest

import osmeter
from osmeter.errors import BadInput, Finding
from tests.support.kept_bundles import FIXTURES


def test_each_table_has_the_files_rows_with_a_column_for_each_parameter(kept):
    loaded = osmeter.load(str(kept))
    for name in ("summary", "rounds", "checks"):
        stored = list(csv.DictReader((kept / f"{name}.csv").read_text().splitlines()))
        table = getattr(loaded, name)
        assert [row["params"] for row in table] == [row["params"] for row in stored]
        (columns,) = {tuple(row) for row in table}
        assert columns[: len(stored[0])] == tuple(stored[0])
    read = next(row for row in loaded.summary if row["metric"] == "file.read" and row["headline"])
    assert (read["size"], read["readers"], type(read["value"])) == (256 * 2**20, None, float)
    assert loaded.manifest["profile"] == "smoke"
    assert list(loaded.machines) == list(loaded.manifest["clients"])


def test_a_parameter_does_not_replace_a_column_of_its_name(kept):
    checks = osmeter.load(kept).checks
    assert {row["kind"] for row in checks} == {"evidence", "crosscheck"}
    assert "thread" in {row["param_kind"] for row in checks}


@pytest.mark.parametrize("packed", FIXTURES, ids=lambda path: path.name)
def test_every_released_bundle_loads_packed(packed):
    assert osmeter.load(packed).summary


def test_damage_and_a_wrong_path_raise_osmeters_errors(kept):
    with pytest.raises(BadInput, match="does not exist"):
        osmeter.load(kept / "gone")
    (kept / "summary.csv").write_text(
        (kept / "summary.csv").read_text().replace(",ok,", ",suspect,")
    )
    with pytest.raises(Finding, match="has changed"):
        osmeter.load(kept)


def test_importing_osmeter_imports_nothing_else():
    code = "import os, sys; old = {*sys.modules}; import osmeter; print(*sys.modules.keys() - old)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["osmeter"]
