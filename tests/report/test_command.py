import os
import subprocess
import sys
from pathlib import Path

import pytest

from osmeter.cli.commands.report import command as write_report
from osmeter.errors import BadInput
from tests.support.report_bundles import make_bundle


def report(*arguments, cwd, **environment):
    command = [sys.executable, "-m", "osmeter", "report", *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def bundle(tmp_path):
    """Small, and with no figure to draw."""
    return make_bundle(tmp_path / "bundle", only=["loop"])


def test_the_same_bundle_gives_the_same_bytes_wherever_it_is(tmp_path):
    formats = [f"--format={name}" for name in ("html", "pdf", "latex", "md")]
    surroundings = {
        "here": {"PYTHONHASHSEED": "1", "TZ": "UTC"},
        "there": {"PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo", "LC_ALL": "C"},
    }
    written = []
    for name, environment in surroundings.items():
        folder = make_bundle(tmp_path / name, {"alpha": "beta"}, only=["clock", "contention"])
        (folder / "matplotlibrc").write_text("lines.linewidth: 5" if name == "there" else "")
        assert report(folder, *formats, cwd=folder, **environment).returncode == 0
        files = (path for path in (folder / "report").rglob("*") if path.is_file())
        written.append({path.relative_to(folder): path.read_bytes() for path in files})
    assert {path.suffix for path in written[0]} == {".html", ".pdf", ".tex", ".md", ".svg", ".yml"}
    assert [path for path in written[0] if written[0][path] != written[1][path]] == []


def test_the_template_is_written_once_and_then_holds_the_user_s_work(bundle, capsys):
    notes, page = bundle / "report" / "notes.yml", bundle / "report" / "index.html"
    write_report(bundle)
    assert capsys.readouterr().out == f"{page}\n"
    notes.write_text(notes.read_text().replace("title:", "title: Our own title"))
    write_report(bundle)
    write_report(bundle, notes_path=notes)
    assert "<h1>Our own title</h1>" in page.read_text()


@pytest.mark.parametrize(
    ("style", "audits"), [(None, {"md"}), ("Paper", set()), ("audit", {"md", "tex", "html"})]
)
def test_each_format_has_its_default_style(bundle, capsys, style, audits):
    write_report(bundle, ["html", "latex", "md"], style=style)
    paths = map(Path, capsys.readouterr().out.splitlines())
    assert {path.suffix[1:] for path in paths if "About this run" in path.read_text()} == audits
    assert (bundle / "report" / "tables" / "loop-evidence.tex").exists()


def test_a_damaged_bundle_is_reported_as_such_and_ends_with_a_finding(cli, bundle):
    summary = bundle / "summary.csv"
    summary.write_text(summary.read_text().replace(",ok,", ",suspect,", 1))
    done = cli("report", bundle)
    assert done.status == 1
    assert "summary.csv" in done.err
    assert "Do not trust these figures" in (bundle / "report" / "index.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formats": ["latx"]}, "Did you mean 'latex'"),
        ({"style": "papr"}, "Did you mean 'paper'"),
        ({"notes_path": Path("absent.yml")}, "writes a template"),
        ({"notes_path": Path("summary.csv")}, "summary.csv, line 1"),
        ({"notes_path": Path("machines")}, "is a folder"),
        ({"out": Path("raw/report")}, "would break its sums"),
        ({"out": Path("summary.csv")}, "is a file"),
    ],
)
def test_bad_usage_names_the_fix_and_writes_nothing(bundle, monkeypatch, options, message):
    monkeypatch.chdir(bundle)
    before = sorted(bundle.rglob("*"))
    with pytest.raises(BadInput, match=message):
        write_report(bundle, **options)
    assert sorted(bundle.rglob("*")) == before


@pytest.mark.parametrize("link", ["report", "report/tables"])
def test_a_link_in_a_bundle_does_not_lead_the_report_elsewhere(bundle, tmp_path, monkeypatch, link):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "elsewhere").mkdir()
    (bundle / link).parent.mkdir(exist_ok=True)
    (bundle / link).symlink_to(tmp_path / "elsewhere")
    write_report(bundle, ["latex"])
    assert (tmp_path / "bundle-report" / "tables" / "summary.tex").exists()
    assert list((tmp_path / "elsewhere").iterdir()) == []
