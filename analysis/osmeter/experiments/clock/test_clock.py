import pytest

from tests.support.recording import recording


@recording
def two_rounds(bench):
    return bench.run("clock", [{"clock": "counter"}, {"clock": "core", "ms": 1}], rounds=2)


@pytest.mark.parametrize(("invariant", "status"), [(1, "ok"), (0, "suspect")])
def test_a_counter_that_may_change_its_rate_is_suspect(invariant, status):
    result = two_rounds.replay()
    for sample in result.samples(clock="counter"):
        sample["invariant"] = invariant
    row = result.row("clock.rate", clock="counter")
    assert (row.status, "invariant" in row.note) == (status, not invariant)


@pytest.mark.parametrize(("slowdown", "status"), [(1.0, "ok"), (0.8, "suspect")])
def test_a_core_clock_that_drifts_between_passes_is_suspect(slowdown, status):
    result = two_rounds.replay()
    result.rounds_per_pass = 1
    first, last = result.samples(clock="core")
    last["hz"] = first["hz"] * slowdown
    assert result.row("clock.rate", clock="core").status == status
