import shutil
import subprocess
import sys

import pytest

from osmeter.derive.seal import seal
from tests.support.sealed import sealed_bundle


@pytest.fixture(scope="module")
def original(binary, tmp_path_factory):
    return sealed_bundle(binary, tmp_path_factory.mktemp("bundle"), host="[bold]a\x1b[2J")


@pytest.fixture
def bundle(original, tmp_path):
    return shutil.copytree(original, tmp_path / "bundle")


def test_show_lists_headline_rows_and_all_lists_the_rest(cli, bundle):
    brief, whole = cli("show", bundle).out, cli("show", bundle, "--all").out
    assert "Timer read" in brief
    assert ("clock=gettimeofday" in brief, "clock=gettimeofday" in whole) == (False, True)
    assert brief.startswith("[bold]a?[2J: ")


def test_show_explains_a_gap(cli, bundle):
    for path in bundle.glob("raw/*/loop.*"):
        path.unlink()
    seal(bundle)
    shown = cli("show", bundle).out
    assert "failed: the run ended before this was measured" in shown
    assert "The run is incomplete" in shown


def test_verify_s_status_tells_intact_from_damaged_from_not_a_bundle(cli, bundle, tmp_path):
    assert cli("verify", bundle).status == 0
    (bundle / "checks.csv").write_text("")
    assert cli("verify", bundle).status == 1
    for path in (tmp_path, tmp_path / "absent", bundle / "summary.csv"):
        assert cli("verify", path).status == 2


def test_tables_that_a_spreadsheet_saved_are_rebuilt_and_the_edit_is_kept(cli, bundle):
    sealed = (bundle / "summary.csv").read_bytes()
    saved = sealed.replace(b",", b";").replace(b"\n", b"\r\n")
    (bundle / "summary.csv").write_bytes(saved)
    (bundle / "rounds.csv").unlink()
    for command in ("show", "verify"):
        assert "osmeter verify --repair" in cli(command, bundle).err
    assert cli("verify", bundle, "--repair").status == 0
    assert (bundle / "summary.csv").read_bytes() == sealed
    assert (bundle / "summary.edited1.csv").read_bytes() == saved


@pytest.mark.parametrize("name", ["raw/*/loop.*", "SHA256SUMS"])
def test_repair_writes_nothing_that_the_sums_do_not_vouch_for(cli, bundle, name):
    path = next(bundle.glob(name))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    (bundle / "summary.csv").write_text("edited")
    assert cli("verify", bundle, "--repair").status == 1
    assert (bundle / "summary.csv").read_text() == "edited"


def test_help_and_show_load_no_heavy_library(bundle):
    for arguments in (["--help"], ["show", bundle]):
        command = [sys.executable, "-X", "importtime", "-m", "osmeter", *arguments]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert "osmeter.cli.app" in imports
        assert not [n for n in ("numpy", "scipy", "matplotlib", "ansible") if f" {n}" in imports]
