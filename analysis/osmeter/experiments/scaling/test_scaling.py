import os

import pytest

from osmeter.bundle.machine import Machine
from osmeter.catalog.plan import fit_series
from osmeter.report.wording import median_text
from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled

FAULTS = {"op": "page_fault", "kind": "thread"}
CPU = min(os.sched_getaffinity(0))


@recording
def a_task_on_every_cpu(bench):
    result = bench.run("scaling")
    assert result.verdicts("placed_tasks") == result.verdicts("minor_faults") == {"pass"}
    assert {sample["tasks"] for sample in result.samples()} == {len(os.sched_getaffinity(0))}
    assert not list((bench.folder / "data").iterdir())
    return result


def on_an_idle_machine():
    result = a_task_on_every_cpu.replay()
    for sample in result.samples():
        sample.update(overlap_ns=sample["elapsed_ns"], per_second=1e6)
    return result


@pytest.mark.slow
def test_tasks_that_have_their_cpus_to_themselves_overlap(bench):
    """Needs an idle machine."""
    assert {row.status for row in bench.run("scaling", "quick", rounds=2).rows()} == {"ok"}


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        ({"overlap_ns": 1000}, "run at once"),
        ({"placed_tasks": 0}, "shared a CPU"),
        ({"minor_faults": 1}, "one fault each"),
        ({"per_second": 1e13}, "cannot take under 20 cycles"),
    ],
)
def test_spoiled_evidence_or_an_impossible_rate_makes_the_row_suspect(spoiled, words):
    assert words in note_when_spoiled(on_an_idle_machine(), FAULTS, **spoiled)


@pytest.mark.parametrize(
    ("spoiled", "status"), [({"overlap_ns": 1000}, "ok"), ({"placed_tasks": 0}, "suspect")]
)
def test_other_work_explains_a_missing_overlap_and_nothing_else(spoiled, status):
    result = on_an_idle_machine()
    result.audited = True
    for record in result.records:
        if record["type"] == "load":
            record.update(waited_ns=record["elapsed_ns"] // 2, own_ns=0, thread_ns=0)
    result.samples(**FAULTS)[0].update(spoiled)
    row = result.row("scaling", **FAULTS)
    assert (row.status, "disturbed: other work" in row.note) == (status, True)
    assert ("run at once" in row.note) == (status == "ok")


def test_the_rate_reads_as_operations_a_second():
    row = on_an_idle_machine().row("scaling", **FAULTS)
    assert (row.unit, median_text(row)) == ("Hz", "1.00 Mops/s")


@pytest.mark.parametrize("kind", ["process", "thread"])
def test_tasks_on_one_cpu_are_found_out(bench, kind):
    series = [{"op": "syscall", "kind": kind, "tasks": 4, "ms": 40}]
    result = bench.run("scaling", series, cpus=",".join([str(CPU)] * 4))
    assert result.verdicts("placed_tasks") == {"fail"}
    assert result.verdicts("overlap_ns") <= {"fail", "skipped"}


def test_more_tasks_than_cpus_are_skipped(bench):
    row = bench.run("scaling", [FAULTS | {"tasks": 2}], cpus=CPU).row("scaling")
    assert (row.status, "a CPU each" in row.note) == ("skipped", True)


def test_the_curve_doubles_up_to_all_cpus():
    series = fit_series("scaling", "quick", Machine(host="", measuring_cpus=list(range(48))))
    assert {each["tasks"] for each in series if "tasks" in each} == {1, 2, 4, 8, 16, 32, 48}
