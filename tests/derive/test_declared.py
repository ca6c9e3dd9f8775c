"""Rows, evidence and cross-checks that a spec declares."""

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from osmeter.catalog.spec import Spec
from osmeter.derive.measured import Gap, Measured, RoundId, Sample, Series
from osmeter.derive.tabulate import Tables
from tests.support.own_experiments import SPEC

FAULTS = {"counter": "faults", "claim": "count", "otherwise": "they did not fault"}
ROW = {"metric": "mine.read", "params": ["kind"], "evidence": [FAULTS]}


def series(params, folder=None, **values):
    values = {"ns": 100, "count": 1000, "faults": 1000, **values}
    values = {name: value for name, value in values.items() if value is not None}
    return Series(params, [Sample(RoundId(1, n), 0, values, folder) for n in range(1, 9)])


def tables_of(rows, *every, **more):
    spec = msgspec.convert(SPEC | {"name": "mine", "rows": rows, **more}, Spec)
    tables = Tables()
    tables.add(Measured(spec, Machine(host="a"), None, list(every)))
    return tables


def test_a_row_is_named_by_its_keys_and_comes_only_from_the_series_that_it_is_for():
    tail = ROW | {"when": {"kind": "b"}, "fixed": {"stat": "p99"}, "value": "p99_ns"}
    every = series({"kind": "a", "ms": 5}), series({"kind": "b"}, p99_ns=900)
    assert [(row.params, row.value) for row in tables_of([ROW, tail], *every).summary] == [
        ({"kind": "a"}, 100),
        ({"kind": "b"}, 100),
        ({"kind": "b", "stat": "p99"}, 900),
    ]


@pytest.mark.parametrize(
    ("evidence", "faults", "verdicts"),
    [
        ({}, 1040, ["pass"]),
        ({}, 1060, ["fail"]),
        ({}, 940, ["fail"]),
        ({"times": 2}, 2000, ["pass"]),
        ({"times": 2}, 1000, ["fail"]),
        ({"relation": "at least"}, 5000, ["pass"]),
        ({"relation": "at least"}, 500, ["fail"]),
        ({"relation": "at most"}, 500, ["pass"]),
        ({"relation": "at most"}, 5000, ["fail"]),
        ({"claim": None, "times": 0}, 0, ["pass"]),
        ({"claim": None, "times": 0}, 1, ["fail"]),
        ({"when": {"kind": "other"}}, 0, []),
        ({"missing": "no such counter here"}, None, ["skipped"]),
        ({"missing": "no such counter here"}, 0, ["fail"]),
    ],
)
def test_evidence_holds_a_counter_against_its_claim(evidence, faults, verdicts):
    rows, measured = [ROW | {"evidence": [FAULTS | evidence]}], series({"kind": "a"}, faults=faults)
    tables = tables_of(rows, measured, tolerances={"faults": 0.05})
    assert [check.verdict for check in tables.checks if check.against == "faults"] == verdicts
    (row,) = tables.summary
    assert (row.status == "suspect") == ("they did not fault" in row.note) == (verdicts == ["fail"])


def test_a_counter_that_the_c_does_not_record_is_a_fault_that_names_those_it_does():
    with pytest.raises(LookupError, match="no value faults, only ns, count"):
        tables_of([ROW], series({"kind": "a"}, faults=None))


def test_a_series_without_samples_gives_a_row_with_its_reason():
    (row,) = tables_of([ROW], Series({"kind": "a"}, problem=Gap("skipped", "no room"))).summary
    assert (row.value, row.status, row.note) == (None, "skipped", "no room")


@pytest.mark.parametrize(("usecs", "verdict"), [(0.1, "pass"), (0.3, "fail")])
def test_a_cross_check_takes_the_tools_series_with_the_rows_params(tmp_path, usecs, verdict):
    (tmp_path / "perf.txt").write_text(
        "# Running 'syscall/basic' benchmark:\n# Executed 1000000 getppid() calls\n"
        f"     Total time: {usecs:.3f} [sec]\n\n       {usecs:.6f} usecs/op\n"
        f"     {1e6 / usecs:.0f} ops/sec\n"
    )
    perf = series({"tool": "perf", "kind": "a"}, tmp_path, output="perf.txt", exit_status=0)
    rows = [ROW | {"crosscheck": {"tool": "perf", "figure": "ns_per_op"}}]
    every = series({"kind": "a"}), series({"kind": "b"}), perf
    checks = tables_of(rows, *every, tolerances={"perf": 0.2}).checks
    found = [(c.params, c.verdict) for c in checks if c.kind == "crosscheck"]
    assert found == [({"kind": "a"}, verdict)]
