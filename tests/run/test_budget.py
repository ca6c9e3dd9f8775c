"""How the time that a profile leaves of `--budget` is shared out."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.archive import MAX_ENTRIES
from osmeter.bundle.limits import MAX_ROUNDS
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_manifest
from osmeter.catalog.plan import experiment_passes
from osmeter.catalog.spec import LONGEST_BUDGET_S, MOST_VISITS, PROFILES
from osmeter.derive.analysis import analyse
from osmeter.errors import BadInput
from osmeter.run.budget import Need, extra_passes, share_out
from osmeter.run.inventory import read_inventory
from tests.support.sealed import empty_bundle
from tests.support.views import view_of

SYSCALL = {"call": "getppid", "state": "warm", "ms": 5, "often": 1}
TIMER = {"clock": "counter", "ms": 3, "often": 1}
ROUND_NS = 10**8


def width_after(need, visits):
    return need.width * (need.rounds / (need.rounds + visits)) ** 0.5


def test_a_little_time_goes_to_the_widest_interval_alone():
    needs = {"wide": Need(2, 50, 0.1), "narrow": Need(0.5, 50, 0.1)}
    assert share_out(needs, 10, most=1000) == {"wide": pytest.approx(100)}


def test_more_time_evens_the_intervals_out():
    needs = {"wide": Need(2, 50, 0.1), "narrow": Need(1, 50, 0.01)}
    visits = share_out(needs, 100, most=10_000)
    assert len({round(width_after(needs[name], visits[name]), 6) for name in needs}) == 1


NEEDS = st.builds(Need, st.floats(0, 100), st.integers(1, 300), st.floats(1e-3, 10))


@given(st.dictionaries(st.text(max_size=2), NEEDS), st.floats(1, 3600), st.integers(50, 9000))
def test_no_share_exceeds_the_time_or_the_most_visits(needs, seconds, most):
    visits = share_out(needs, seconds, most)
    assert sum(count * needs[name].visit_s for name, count in visits.items()) <= seconds * 1.000001
    assert all(0 < count <= most for count in visits.values())


def measured(folder, budget_s, **noises):
    """Ten rounds of 0.1 s for each experiment, with that much noise."""
    series = {"syscall": [SYSCALL], "timer": [TIMER]}
    manifest = empty_bundle(
        folder, {name: series[name] for name in noises}, "quick", PROFILES["quick"]
    )
    manifest.parameters.budget_s = budget_s
    write_manifest(folder, manifest)
    chance = random.Random(1)
    for each in experiment_passes(manifest, "alpha"):
        records = [
            {"type": "header", "format": 1, "experiment": each.experiment, "pass": each.pass_number}
        ]
        for number in range(each.settings["rounds"]):
            at = {"round": each.settings["first_round"] + number}
            values = {"ns": 100 * chance.lognormvariate(0, noises[each.experiment])}
            values |= {"step_ns": 1, "backward_steps": 0}
            load = dict.fromkeys(["own", "thread", "elapsed"], ROUND_NS)
            load |= dict.fromkeys(["waited", "idle", "least_idle", "interrupt", "steal"], 0)
            audit = ["interrupts", "device_interrupts", "thermal_throttles", "quota_throttles"]
            records += [
                {"type": "sample", **at, "series": each.series[0], "values": values, "cpu": 0},
                {"type": "load", **at, "during": each.series[0], "cpu_count": 1}
                | {f"{name}_ns": ns for name, ns in load.items()},
                {"type": "audit", **at, "cpu_count": 1, "elapsed_ns": ROUND_NS}
                | dict.fromkeys(audit, 0),
            ]
        text = "\n".join(map(json.dumps, [*records, {"type": "end"}]))
        (folder / "raw/alpha" / each.file_name).write_text(text)
    return Bundle(folder)


@pytest.mark.parametrize("noisy", ["syscall", "timer"])
def test_the_noisier_experiment_gets_what_is_left(tmp_path, noisy):
    bundle = measured(tmp_path, 6, **{"syscall": 0.01, "timer": 0.01, noisy: 0.3})
    extra = extra_passes(bundle, "alpha", sharing=1)
    assert (extra.count, extra.seconds) == (1, 4)
    assert extra.visit_ms == {noisy: pytest.approx(4000, abs=1)}


def test_a_bundle_is_not_complete_without_its_extra_passes(tmp_path):
    bundle = measured(tmp_path, 6, syscall=0.3, timer=0.01)
    assert analyse(bundle).problems == []
    bundle.manifest.parameters.extra_passes["alpha"] = extra_passes(bundle, "alpha", 1)
    assert analyse(bundle).problems == ["alpha: not finished: syscall"]


def test_the_longest_budget_keeps_within_the_rounds_that_a_bundle_may_have(tmp_path):
    bundle = measured(tmp_path, LONGEST_BUDGET_S, syscall=0.3)
    count = extra_passes(bundle, "alpha", 1).count
    assert (
        MAX_ROUNDS / 2
        < max(sum(p) + (len(p) + count) * MOST_VISITS for p in PROFILES.values())
        <= MAX_ROUNDS
    )


def test_many_clients_get_fewer_and_longer_passes_so_that_the_bundle_can_be_packed(tmp_path):
    bundle = measured(tmp_path, LONGEST_BUDGET_S, syscall=0.3, timer=0.3)
    bundle.manifest.clients |= {f"client{number}": None for number in range(99)}
    extra = extra_passes(bundle, "alpha", 1)
    assert 100 * extra.count * len(extra.visit_ms) < MAX_ENTRIES / 2
    assert extra.count * extra.seconds == pytest.approx(LONGEST_BUDGET_S, rel=0.01)


def test_a_longer_one_is_refused_with_what_to_do_instead():
    with pytest.raises(BadInput, match=r"1h at most.*pool them"):
        read_inventory(view_of({"a": {"osmeter_budget": "61m"}}))


def test_a_budget_that_the_profile_used_up_adds_nothing_and_says_so(tmp_path, capsys):
    assert extra_passes(measured(tmp_path, 2, syscall=0.3, timer=0.3), "alpha", 1) is None
    assert "the quick profile has used up the budget" in capsys.readouterr().out


def test_nothing_is_shared_out_while_a_pass_is_missing(tmp_path):
    bundle = measured(tmp_path, 60, syscall=0.3, timer=0.3)
    (tmp_path / "raw/alpha/timer.pass2.jsonl").unlink()
    assert extra_passes(bundle, "alpha", 1) is None
