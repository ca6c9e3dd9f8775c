"""`osmeter compare` with several runs on a side."""

import shutil
import statistics

import pytest

from osmeter.bundle.archive import pack
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_machine
from tests.support.comparing import invented_run, resealed

GETPPID = {"call": "getppid", "state": "warm"}
BY_LABEL = "--label-a", "before", "--label-b", "after"


def add_run(folder, hour, label=None, factor=1, **shape):
    shape = {"only": ["syscall"]} | shape
    run = invented_run(folder / f"run-{hour}", lambda _: factor, seed=hour, **shape)
    with resealed(run) as bundle:
        bundle.manifest.label, bundle.manifest.started = label, f"2025-03-01T{hour:02}:00:00Z"
    return run


def listed(folder, *hours):
    return ",".join(str(folder / f"run-{hour}") for hour in hours)


@pytest.fixture(scope="module")
def by_turns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    for hour in range(8):
        add_run(folder, hour, *[("before", 1), ("after", 1.05)][hour % 2])
    (folder / "latest").symlink_to("run-7")
    (folder / "accepted.yml").touch()
    return folder


@pytest.fixture
def results(by_turns, tmp_path):
    return shutil.copytree(by_turns, tmp_path / "results", symlinks=True)


def test_pooling_finds_a_gap_that_one_run_a_side_cannot(cli, by_turns):
    alone = cli("compare", by_turns / "run-0", by_turns / "run-1", "--within", "4%", "--json")
    assert alone.row("syscall", **GETPPID)["verdict"] == "inconclusive"
    done = cli("compare", by_turns, *BY_LABEL, "--within", "4%", "--json")
    row = done.row("syscall", **GETPPID)
    assert (done.status, row["verdict"], row["a_runs"], row["b_runs"]) == (1, "differs", 4, 4)
    assert 1.04 < row["low"] < 1.05 < row["high"] < 1.06
    assert (done.json["notes"], done.json["b"]["label"]) == ([], "after")
    rows = (row for n in (0, 2, 4, 6) for row in Bundle(by_turns / f"run-{n}").summary)
    values = [each.value for each in rows if each.params == row["params"]]
    assert row["a"] == pytest.approx(statistics.geometric_mean(values))
    assert row["ratio"] == pytest.approx(row["b"] / row["a"])


def test_labels_patterns_and_lists_choose_the_same_runs(cli, by_turns):
    forms = [
        (by_turns, *BY_LABEL),
        (by_turns, by_turns, "--label-a", "b*", "--label-b", "*ter"),
        (listed(by_turns, 0, 2, 4, 6), listed(by_turns, 1, 3, 5, 7).replace(",", ", ") + ","),
    ]
    first, *others = (cli("compare", *form, "--json").json["rows"] for form in forms)
    assert others == [first, first]


def test_a_name_with_a_comma_is_one_bundle(cli, results):
    named = (results / "run-0").rename(results / "one, two")
    assert cli("compare", named, results / "run-1", "--json").json["a"]["name"] == "one, two"


def test_runs_that_disagree_widen_the_interval_however_tight_each_is(cli, results):
    add_run(results, 8, "after", 1.5)
    row = cli("compare", results, *BY_LABEL, "--json").row("syscall", **GETPPID)
    assert (row["verdict"], row["low"] < 1) == ("inconclusive", True)


def test_copies_count_once_and_broken_runs_not_at_all(cli, results):
    (results / "z.tar.gz").write_bytes(pack(results / "run-1", "2025"))
    add_run(results, 8, "after", 9, only=["syscall", "loop"], unfinished=["loop"])
    done = cli("compare", results, *BY_LABEL, "--json")
    assert done.row("syscall", **GETPPID)["b_runs"] == 4
    assert done.json["notes"] == [
        "B: run-8 is incomplete, and is left out.",
        "B: z.tar.gz is the same run as run-1, and counts once.",
    ]
    twice = cli("compare", listed(results, 0, 0), results / "run-1", "--json").json
    assert twice["notes"] == ["A: run-0 is the same run as run-0, and counts once."]
    assert "is complete" in cli("compare", listed(results, 8, 8), results / "run-1").err


def test_a_suspect_row_rests_on_the_other_runs(cli, results):
    add_run(results, 8, "after", 9, suspect={"syscall": "no entries"})
    done = cli("compare", results, *BY_LABEL, "--json")
    row = done.row("syscall", **GETPPID)
    assert (row["b_runs"], row["verdict"]) == (4, "reproduced")
    assert "had no sound figure in some runs" in done.json["notes"][0]


def test_the_latest_run_is_compared_with_the_others_and_not_with_itself(cli, by_turns):
    done = cli("compare", by_turns, by_turns / "latest", "--label-a", "after", "--json")
    assert [run["name"] for run in done.json["a"]["runs"]] == ["run-1", "run-3", "run-5"]
    assert done.json["notes"] == ["A: run-7 is the other side, and is left out."]


def test_unlike_runs_are_refused_in_a_folder_and_pointed_out_in_a_list(cli, results):
    with resealed(results / "run-7") as bundle:
        bundle.machine("alpha").kernel = "6.8.0"
        write_machine(bundle.folder, bundle.machine("alpha"))
    refused = cli("compare", results, *BY_LABEL)
    assert refused.status == 2
    assert "Kernel: 6.1.0-18-amd64 → 6.8.0 (run-1, run-7)" in refused.err
    done = cli("compare", listed(results, 0, 2, 4), listed(results, 1, 3, 7))
    assert "B: its runs differ in Kernel." in done.words
    assert "Nothing differs, apart from what varies within a side." in done.words


def test_one_run_by_another_method_makes_its_rows_not_comparable(cli, results):
    with resealed(results / "run-3") as bundle:
        bundle.manifest.method_versions["syscall"] = 99
    done = cli("compare", results, *BY_LABEL, "--json")
    assert (done.status, done.row("syscall", **GETPPID)["reason"][-10:]) == (3, "or 99 in B")


def test_one_damaged_run_is_a_finding(cli, results):
    (results / "run-3/rounds.csv").write_text((results / "run-3/rounds.csv").read_text() + "\n")
    done = cli("compare", results, *BY_LABEL)
    assert (done.status, "run-3: " in done.err) == (1, True)


def test_few_runs_and_sides_taken_one_after_the_other_are_warned_of(cli, by_turns):
    done = cli("compare", listed(by_turns, 0, 2), listed(by_turns, 3, 5, 7), "--json")
    few, order = done.json["notes"]
    assert ("Take three or more" in few, "by turns" in order) == (True, True)


def test_smoke_runs_give_no_verdict_however_many(cli, by_turns, tmp_path):
    for hour in range(3):
        add_run(tmp_path, hour, profile="smoke")
    done = cli("compare", tmp_path, by_turns / "run-1", "--json")
    assert done.row("syscall", **GETPPID)["verdict"] == "ratio only"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["{}"], "--label-a and --label-b"),
        (["{}", "{}"], "Both sides have the same runs"),
        (["{}", "{}/latest"], "different labels: 'before'; 'after'"),
        (["{}", "--label-a", "befor", "--label-b", "after"], "Its labels are: 'before'; 'after'"),
        (["{}/run-0,{}/run-9", "{}/latest"], "run-9 does not exist"),
        (["{}/run-0,{}/run-2/summary.csv", "{}/latest"], "is a table"),
        (["{}", *BY_LABEL, "--html", "{}/run-2/raw/page.html"], "would change"),
    ],
)
def test_bad_usage_names_its_cause(cli, by_turns, arguments, cause):
    done = cli("compare", *(argument.replace("{}", str(by_turns)) for argument in arguments))
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
