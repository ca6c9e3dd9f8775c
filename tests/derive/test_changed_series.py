"""No row of a changed series passes for a usual row, and like series give like rows."""

import json
from collections import Counter

import pytest

from osmeter.catalog.custom_series import series_digest, series_in_place
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from osmeter.catalog.series_file import read_requests
from osmeter.derive.measured import Measured, Series
from osmeter.derive.tabulate import Tables
from osmeter.params import row_name
from tests.support.bench import plain_machine
from tests.support.storage import MIB, disk_bench  # noqa: F401


def two_cpus():
    machine = plain_machine()
    machine.measuring_cpus = [0, 1]
    return machine


def fitted(name, profile, asked):
    requests = read_requests({name: asked})
    with series_in_place(requests, profile):
        return fit_series(name, profile, two_cpus()), series_digest(requests[name])


def rows_from(name, series, digest=""):
    tables = Tables()
    every = [Series(each) for each in series]
    tables.add(Measured(specs()[name], two_cpus(), None, every, series_digest=digest))
    return {row_name(row.metric, row.params): row.headline for row in tables.summary}


def rows_of(name, **asked):
    return rows_from(name, *fitted(name, "quick", asked))


def test_a_key_that_rows_do_not_name_is_added_where_it_was_changed():
    assert rows_of("contention", readers=4, order="random", size=["32MiB", "1MiB"]) == {
        "file.contention files=separate;order=random;readers=4": True,
        "file.contention files=separate;order=random;readers=4;size=1048576": False,
    }


def test_a_row_made_of_others_has_their_changes():
    rows = rows_of("remote_read", order="random", block="8KiB", size=["64MiB", "16MiB"])
    assert {name for name in rows if "penalty" in name} == {
        "file.penalty block=8192;order=random",
        "file.penalty block=8192;order=random;size=16777216",
    }


def test_a_peak_of_other_series_is_named_for_them():
    def peaks(**asked):
        rows = rows_of("memory_bandwidth", op="read", threads=1, **asked)
        return {name: is_headline for name, is_headline in rows.items() if "peak" in name}

    assert set(peaks(kernel="scalar").values()) == {False}
    assert peaks(streams=[1, 2]) == peaks(streams=[2, 1]) != peaks(streams=[1, 4])


def test_other_times_and_rounds_leave_every_row_as_it_is():
    usual = rows_from("call", fit_series("call", "quick", two_cpus()))
    assert rows_of("call", ms=50, rounds=7) == usual


def test_series_that_are_alike_on_this_host_give_one_row():
    series, digest = fitted("memory_bandwidth", "quick", {"op": "read", "threads": [2, "all"]})
    tables, every = Tables(), [Series(each) for each in series]
    tables.add(Measured(specs()["memory_bandwidth"], two_cpus(), None, every, series_digest=digest))
    assert set(Counter(row.key for row in tables.summary).values()) == {1}


@pytest.mark.parametrize("name", [name for name, spec in specs().items() if spec.settable])
def test_no_settable_key_leaves_a_headline_row_without_its_value(name):
    for rule in (rule for rule in specs()[name].settable if rule.most):
        series, digest = fitted(name, "quick", {**rule.when, rule.key: rule.least})
        changed = [each for each in series if rule.key in each.get("changed", "").split(",")]
        for row, is_headline in rows_from(name, changed, digest).items():
            assert f"{rule.key}=" in row or not is_headline


@pytest.mark.parametrize("name", [name for name, spec in specs().items() if not spec.one_series])
def test_a_spec_says_which_rows_come_from_several_series(name):
    """Such a row is made by no series alone, or by each of several."""
    series = fit_series(name, "quick", two_cpus())
    alone = Counter(row for each in series if "tool" not in each for row in rows_from(name, [each]))
    for row, is_headline in rows_from(name, series).items():
        is_marked = specs()[name].metrics[row.split()[0]].of_several_series
        assert is_marked or alone[row] == 1 or not is_headline, row


@pytest.mark.parametrize(("name", "more"), [("file_read", {}), ("contention", {"readers": 2})])
def test_the_disk_delivers_blocks_of_the_size_asked_for_and_fio_reads_the_same(bench, name, more):
    asked = {"order": "random", "size": 8 * MIB, "block": "64KiB", "ms": 5, **more}
    series, _ = fitted(name, "smoke", asked)
    result = bench.run(name, [each for each in series if each.get("files") != "shared"])
    for sample in result.samples():
        assert (sample["block_bytes"], sample["wrong_blocks"]) == (65536, 0)
    assert result.verdicts("device_read_bytes") == {"pass"}
    for path in result.out.glob("*.fio.txt"):
        (options,) = {job["job options"]["bs"] for job in json.loads(path.read_text())["jobs"]}
        assert options == "65536"


@pytest.mark.parametrize(
    ("asked", "has_levels"),
    [
        ({"size": {"from": "4KiB", "to": "1MiB"}}, True),
        ({"size": {"from": "1MiB", "to": "1GiB"}}, False),
        ({"stride": 64}, False),
    ],
)
def test_levels_are_sought_only_in_a_random_curve_that_starts_in_l1(asked, has_levels):
    assert any("level=" in name for name in rows_of("memory_latency", **asked)) == has_levels
