"""`osmeter compare` with a bundle on each side."""

import pytest

from osmeter.bundle.archive import pack
from osmeter.catalog.discovery import spec_of
from tests.support.comparing import invented_run, resealed
from tests.support.report_bundles import COURSE_HEADLINES, described_machine

GETPPID = {"call": "getppid", "state": "warm"}


def scaled(metric, factor, **params):
    return lambda row: (
        factor if row.metric == metric and params.items() <= row.params.items() else 1
    )


def test_like_runs_are_reproduced_with_headline_rows_first(cli, usual, tmp_path):
    again = invented_run(tmp_path / "b", seed=2, clients={"gamma": "delta"})
    (tmp_path / "b.tar.gz").write_bytes(pack(again, "2025"))
    done = cli("compare", usual, tmp_path / "b.tar.gz", "--json")
    rows = done.json["rows"]
    assert (done.status, done.json["differences"]) == (0, [])
    assert {row["verdict"] for row in rows} == {"reproduced"}
    assert all(row["low"] < 1 < row["high"] for row in rows)
    listed = [(row["metric"], row["params"], row["headline"]) for row in rows]
    assert listed[: len(COURSE_HEADLINES)] == [(h.metric, h.params, True) for h in COURSE_HEADLINES]


@pytest.mark.parametrize(
    ("metric", "params", "factor", "verdict"),
    [
        ("syscall", GETPPID, 1.02, "reproduced"),
        ("syscall", GETPPID, 1.10, "inconclusive"),
        ("syscall", GETPPID, 1.20, "differs"),
        ("syscall", GETPPID, 1 / 1.20, "differs"),
        ("net.setup", {"path": "loopback"}, 1.16, "reproduced"),
        ("net.setup", {"path": "loopback"}, 1.40, "differs"),
        ("page_fault", {"kind": "major"}, 1.17, "reproduced"),
        ("page_fault", {"kind": "minor"}, 1.20, "differs"),
        ("call.per_arg", {"opt": "O2"}, 1.8, "reproduced"),
        ("call.per_arg", {"opt": "O2"}, 3, "differs"),
        ("timer.resolution", {"clock": "gettimeofday"}, 1.02, "reproduced"),
        ("memory.level.size", {"level": "L2"}, 1.3, "reproduced"),
        ("memory.level.size", {"level": "L2"}, 1.6, "differs"),
    ],
)
def test_each_kind_of_row_has_its_margin(cli, tmp_path, metric, params, factor, verdict):
    only = [spec_of(metric, params).name]
    a = invented_run(tmp_path / "a", only=only)
    b = invented_run(tmp_path / "b", scaled(metric, factor, **params), seed=2, only=only)
    done = cli("compare", a, b, "--json")
    row = done.row(metric, **params)
    assert (row["verdict"], done.status) == (verdict, int(verdict == "differs"))
    assert row["ratio"] == pytest.approx(factor, rel=0.01)


def test_a_level_size_has_the_step_of_the_coarser_grid(cli, usual, tmp_path):
    coarse = invented_run(tmp_path, scaled("memory.level.size", 1.6), only=["memory_latency"])
    with resealed(coarse) as bundle:
        bundle.summary[:] = [r for r in bundle.summary if r.params.get("size", 1).bit_count() == 1]
    row = cli("compare", usual, coarse, "--json").row("memory.level.size", level="L2")
    assert (row["margin"], row["verdict"]) == (1, "reproduced")


def test_a_figure_below_zero_is_judged_by_its_difference_and_has_no_ratio(cli, usual, tmp_path):
    below = invented_run(tmp_path, scaled("call.per_arg", -0.1, opt="O2"), only=["call"])
    row = cli("compare", usual, below, "--json").row("call.per_arg", opt="O2")
    assert (row["ratio"], row["low"], row["verdict"]) == (None, None, "reproduced")
    assert row["difference"]["value"] == pytest.approx(-0.088, rel=0.02)
    assert "ns -0.09 ns -0.09 to -0.08 reproduced" in cli("compare", usual, below).words


def test_what_cannot_be_compared_says_why_and_is_no_finding(cli, usual, tmp_path):
    only = ["syscall", "task", "net_connect", "file_cache"]
    other = invented_run(tmp_path, lambda _: 5, only=only, suspect={"syscall": "no entries"})
    with resealed(other) as bundle:
        bundle.manifest.method_versions["task"] = 0
        bundle.summary[:] = [r for r in bundle.summary if r.params.get("path") != "loopback"]
        for row in (row for row in bundle.summary if row.metric.startswith("file.cache")):
            row.note = "under a memory limit of 256 MiB, so not the machine's whole cache"
    done = cli("compare", usual, other, "--json")
    assert done.status == 3
    assert {(row["verdict"], row["ratio"]) for row in done.json["rows"]} == {
        ("not comparable", None)
    }
    assert done.row("syscall", **GETPPID)["reason"] == "suspect in B: no entries"
    assert "and 0 in B" in done.row("task.create", kind="exec", until="started")["reason"]
    assert done.row("net.setup", path="remote")["reason"].startswith("skipped in B")
    assert done.row("net.setup", path="loopback")["reason"] == "B has no such row"
    assert done.row("file.cache.size")["reason"].endswith("none in A and 256 MiB in B")


def test_one_round_gives_a_ratio_and_no_verdict(cli, usual, tmp_path):
    smoke = invented_run(tmp_path, lambda _: 3, only=["syscall"], profile="smoke")
    done = cli("compare", usual, smoke, "--json")
    row = done.row("syscall", **GETPPID)
    assert (done.status, row["verdict"], row["low"], round(row["ratio"])) == (
        0,
        "ratio only",
        None,
        3,
    )


def test_a_slower_clock_shows_as_equal_cycles(cli, usual, tmp_path):
    slow = invented_run(tmp_path, lambda _: 1.5, only=["syscall"], core_hz=2e9)
    words = cli("compare", usual, slow, "--only", "syscall").words
    assert "1.00 210 → 210 differs B slower" in words
    assert "Measured core clock 3.00 GHz 2.00 GHz" in words
    assert "In cycles" not in cli("compare", usual, usual).words


def test_a_difference_is_offered_only_for_rows_that_it_could_touch(cli, tmp_path):
    def upgraded(host):
        machine = described_machine(host)
        machine.kernel = "6.8.0"
        return machine

    a = invented_run(tmp_path / "a", only=["syscall", "loop"])
    b = invented_run(tmp_path / "b", lambda _: 2, only=["syscall", "loop"], machine=upgraded)
    done = cli("compare", a, b, "--json")
    assert done.row("syscall", **GETPPID)["explained_by"] == ["Kernel"]
    assert done.row("loop.iteration", opt="O2")["explained_by"] == []
    assert "No recorded difference explains: Loop iteration" in cli("compare", a, b).words


@pytest.mark.parametrize(
    ("options", "ratio"),
    [
        ([], 2),
        (["--host-b", "three"], 3),
        (["--host-b", "one"], 1 / 2),
        (["--host-a", "three", "--host-b", "two"], 2 / 3),
    ],
)
def test_two_pairs_of_one_bundle(cli, tmp_path, options, ratio):
    factors = {"one": 1, "two": 2, "three": 3}
    clients = dict.fromkeys(factors, "server")
    many = invented_run(tmp_path, lambda row: factors[row.host], only=["syscall"], clients=clients)
    done = cli("compare", many, *options, "--json")
    assert done.row("syscall", **GETPPID)["ratio"] == pytest.approx(ratio, rel=0.01)
    assert "of the hosts one, two, three" in done.json["notes"][0]


def test_a_damaged_bundle_is_a_finding_even_when_every_row_agrees(cli, usual, tmp_path):
    edited = invented_run(tmp_path, only=["syscall"])
    (edited / "rounds.csv").write_text((edited / "rounds.csv").read_text() + "\n")
    done = cli("compare", usual, edited)
    assert done.status == 1
    assert done.out.startswith("The bundle of B is damaged")
    assert "rounds.csv has changed" in done.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name a second"),
        (["{}/absent"], "does not exist"),
        (["{}/machines"], "is not a bundle"),
        (["{}", "--host-b", "alpah"], "Did you mean 'alpha'"),
        (["{}", "--clock", "3GHz"], "A bundle has its own clock"),
        (["{}", "--only", "sycall"], "Did you mean 'syscall'"),
        (["{}", "--html", "{}/summary.csv"], "ends in .html"),
        (["{}", "--html", "{}/raw/page.html"], "would change"),
    ],
)
def test_bad_usage_names_its_cause(cli, usual, arguments, cause):
    done = cli("compare", usual, *(argument.format(usual) for argument in arguments))
    assert (done.status, done.out) == (2, "")
    assert cause in done.err
