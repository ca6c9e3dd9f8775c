import re
from copy import copy
from dataclasses import replace

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from osmeter.bundle.opening import Bundle
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import select_experiments
from osmeter.report.loading import load_report
from osmeter.report.prediction import Prediction, Term, predicted
from tests.support.report_bundles import make_bundle

GETPPID = {"call": "getppid", "state": "warm"}


def results_with(bundle, change=lambda row: row, notes=None):
    """The bundle's results after a change to its rows."""
    changed = copy(bundle)
    changed.summary = [change(row) for row in bundle.summary]
    return load_report(changed, notes).hosts[0]


def slowed(row):
    figures = ("value", "low", "high", "mean", "sd", "cycles")
    changes = {name: 8 * getattr(row, name) for name in figures if getattr(row, name)}
    return msgspec.structs.replace(row, **changes)


@pytest.fixture(scope="module")
def results(pair):
    return results_with(pair)


@pytest.mark.parametrize("suite", ["course", "os"])
def test_every_headline_row_has_a_prediction_that_is_the_sum_of_two_stated_parts(tmp_path, suite):
    only = select_experiments([], suite)
    results = results_with(Bundle(make_bundle(tmp_path, {"alpha": "beta"}, only=only)))
    results.machine.kernel_cmdline = (
        "ro"  # OS noise is predicted from the tick, so it must have one
    )
    rows = [row for row in results.all_rows if row.headline]
    assert len(rows) >= sum(len(specs()[name].headline) for name in only)
    for row in rows:
        guess = predicted(results, row)
        assert guess.total == pytest.approx(guess.hardware + guess.software), row.key
        assert guess.total > 0
        assert re.fullmatch("Hardware, .+: .+ Software, .+: .+|All \\w+ware: .+", guess.basis)


@pytest.mark.parametrize("experiment", select_experiments([]))
def test_no_prediction_moves_with_the_figures_of_its_own_experiment(pair, results, experiment):
    own = results.by_experiment.get(experiment, [])
    keys = {row.key for row in own}
    changed = results_with(pair, lambda row: slowed(row) if row.key in keys else row)
    for before, after in zip(own, changed.by_experiment.get(experiment, []), strict=True):
        assert after.value == 8 * before.value
        assert predicted(changed, after) == predicted(results, before)


def test_a_formula_that_asks_for_its_own_row_gets_no_prediction(results):
    def cheat(metric, params, known):
        return Prediction(known.measured(metric, **params))

    results = replace(results, formulas={"syscall": cheat})
    guess = predicted(results, results.row("syscall", **GETPPID))
    assert guess.total is None
    assert guess.basis.startswith("No prediction")


def test_a_prediction_follows_the_simpler_measurement_that_it_names(pair, results):
    changed = results_with(pair, lambda row: slowed(row) if row.metric == "syscall" else row)
    row = results.row("task.create", kind="process", until="started")
    before, after = predicted(results, row), predicted(changed, row)
    assert "“System call” as measured" in before.basis
    assert after.total - before.total == pytest.approx(7 * results.row("syscall", **GETPPID).value)


def test_a_formula_can_be_worked_by_hand(results):
    guess = predicted(results, results.row("syscall", **GETPPID))
    assert guess.basis == (
        "Hardware, 33 ns: 100 cycles to enter and leave the kernel. Software, 40 ns: 100 cycles to "
        "save registers and dispatch + 20 cycles to find the parent."
    )
    assert (guess.hardware, guess.software) == pytest.approx((100 / 3, 120 / 3))  # at 3 GHz
    link = predicted(results, results.row("net.bandwidth.peak", path="remote"))
    assert link.total == pytest.approx(125e6 * 1448 / 1538)


def test_many_threads_are_held_to_a_memory_bus_even_if_the_machine_names_none(results):
    one = results.row("memory.bandwidth.peak", op="read", threads=1)
    many = msgspec.structs.replace(one, params={"op": "read", "threads": 64})
    results = replace(
        results, by_experiment=results.by_experiment | {"memory_bandwidth": [one, many]}
    )
    assert predicted(results, one).total > 15e9
    assert predicted(results, many).total == pytest.approx(2 * 25.6e9)


def test_a_suspect_measurement_is_not_built_on(pair):
    def spoil(row):
        return msgspec.structs.replace(row, status="suspect") if row.metric == "syscall" else row

    results = results_with(pair, spoil)
    basis = predicted(results, results.row("task.create", kind="process", until="started")).basis
    assert "200 cycles for a system call" in basis


def test_a_machine_that_says_nothing_gives_a_reason_and_not_a_number(results):
    blank = replace(results, machine=Machine(host="alpha"), server=None)
    guesses = {row.key: predicted(blank, row) for row in blank.all_rows if row.headline}
    missing = [guess.basis for guess in guesses.values() if guess.total is None]
    assert all(basis.startswith("No prediction: ") for basis in missing)
    assert (
        "the notes can give link_speed"
        in guesses["alpha", "net.bandwidth.peak", "path=remote"].basis
    )


def test_hardware_figures_from_the_notes_enter_the_formulas(pair, notes_from):
    notes = notes_from("hardware: {disk_seek: 4 ms, disk_rpm: 15000, disk_transfer: 204.8 MB/s}")
    results = results_with(pair, notes=notes)
    guess = predicted(results, results.row("file.read", where="local", order="random"))
    assert guess.hardware == pytest.approx(4e6 + 2e6 + 20e3)
    assert "4 ms seek time (from the notes)" in guess.basis


def test_the_user_s_own_prediction_replaces_the_default(pair, notes_from):
    notes = notes_from("predictions: {System call: {hardware: 90 cycles, software: 0.02 us}}")
    results = results_with(pair, notes=notes)
    guess = predicted(results, results.row("syscall", **GETPPID))
    assert guess[:3] == pytest.approx((30, 20, 50))
    assert guess.own


def test_a_prediction_in_ticks_goes_by_the_counter_and_not_the_core(pair, notes_from):
    results = results_with(pair, notes=notes_from("predictions: {System call: 280 ticks}"))
    counter_hz = results.row("clock.rate", clock="counter").value
    guess = predicted(results, results.row("syscall", **GETPPID))
    assert guess.total == pytest.approx(280e9 / counter_hz)


def test_arithmetic_keeps_a_term_s_words_in_step_with_its_value():
    term = 2 * (Term(3, "a") + Term(4, "b")) / 7
    assert (term.value, term.formula) == (2, "2 × [a + b] ÷ 7")
