"""A real smoke run of this machine, reproduced."""

import json

import pytest

from osmeter.bundle.opening import Bundle
from tests.support.runs import LOCAL_INVENTORY, osmeter

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproduce")
    options = ["--profile", "smoke", "--only", "loop,syscall,file_cache", "--seed", 77]
    limit = ["-e", "osmeter_cache_limit=48MiB"]
    done = osmeter("run", "-i", LOCAL_INVENTORY, *options, *limit, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_the_latest_run_is_reproduced_with_its_own_parameters(home):
    latest = home / "results" / "latest"
    first = Bundle(latest.resolve())
    done = osmeter("reproduce", latest, "-i", LOCAL_INVENTORY, "--json", cwd=home)
    assert done.returncode == 0, done.stderr
    second, shown = Bundle(latest.resolve()), json.loads(done.stdout)
    assert (shown["a"]["name"], shown["b"]["name"]) == (first.folder.name, second.folder.name)
    assert second.folder != first.folder
    assert (second.manifest.seed, second.manifest.parameters) == (77, first.manifest.parameters)
    assert "The binary is identical" in done.stderr
    assert next(r for r in shown["rows"] if r["label"] == "System call")["ratio"] > 0
    assert "System call" in (second.folder / "report" / "comparison.html").read_text()


def test_one_experiment_of_a_redacted_pack_is_rerun(home):
    assert osmeter("pack", "results/latest", "-o", "b.tar.gz", "--redact", cwd=home).returncode == 0
    options = ["--only", "syscall", "--out", "again", "--json"]
    done = osmeter("reproduce", "b.tar.gz", "-i", LOCAL_INVENTORY, *options, cwd=home)
    assert done.returncode == 0, done.stderr
    assert Bundle(home / "again" / "latest").manifest.parameters.experiments == ["syscall"]
    assert {row["metric"] for row in json.loads(done.stdout)["rows"]} == {"syscall"}


def test_a_real_cache_size_is_known_to_be_under_its_limit(home):
    rows = Bundle(home / "results" / "latest").summary
    (size,) = (row for row in rows if row.metric == "file.cache.size" and row.params)
    if size.status != "ok":
        pytest.skip(size.note)
    (home / "theirs.csv").write_text("File cache size,3 GB\n")
    done = osmeter("compare", "results/latest", "theirs.csv", cwd=home)
    assert size.params == {"check": "known-answer", "limit": 48 << 20}
    assert "not comparable" in done.stdout
