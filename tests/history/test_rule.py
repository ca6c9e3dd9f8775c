"""What each night of a row is taken for."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from osmeter.bundle.machine import Setting
from osmeter.bundle.manifest import Request
from osmeter.bundle.rows import SummaryRow
from osmeter.history.messages import explain, move_text, smallest_text
from osmeter.history.scale import scale_of
from tests.support.nights import (
    BANDWIDTH,
    CLOCK,
    DISK,
    PER_ARGUMENT,
    SYSCALL,
    break_run,
    judged,
    mark,
    quiet,
    scale,
    stepped,
    trend_of,
)

STOLEN = "disturbed: the hypervisor took 30% of the CPUs"


def test_one_bad_night_is_a_warning_and_the_next_confirms_it():
    nights = stepped(before=14)
    assert trend_of(nights[:-1]).state == "warning"
    assert not judged(nights[:-1]).alerts
    ((_, trend),) = judged(nights).alerts
    assert (trend.name, trend.state) == (SYSCALL, "regression")
    assert trend.alert.value / trend.baseline.value == pytest.approx(1.3, rel=0.03)


def test_bad_nights_that_are_not_neighbours_confirm_nothing():
    nights = quiet(24)
    scale(nights[15::2], 3)
    assert "regression" not in {point.state for point in trend_of(nights).points}


def test_judging_starts_on_the_third_valid_night():
    nights = stepped(before=2, factor=2)
    states = [point.state for point in trend_of(nights).points]
    assert states == ["learning", "learning", "warning", "regression"]
    mark(nights[:1], "suspect")
    assert trend_of(nights[:3]).state == "learning"


def test_the_limit_narrows_as_the_nights_add_up():
    limits = [smallest_text(trend_of(quiet(n + 1, deviation=0))) for n in (2, 7, 13, 14)]
    assert limits == ["+55%", "+40%", "+13%", "+10%"]


def test_a_young_baseline_gives_way_to_more_nights_that_are_better():
    nights = quiet(8)
    scale([*nights[:2], *nights[6:]], 2)
    assert trend_of(nights).state == "regression"


@pytest.mark.parametrize(
    ("name", "factor", "state"),
    [
        (SYSCALL, 1.08, "ok"),
        (SYSCALL, 1.12, "regression"),
        (SYSCALL, 0.7, "improved"),
        (BANDWIDTH, 0.905, "ok"),
        (BANDWIDTH, 0.88, "regression"),
        (BANDWIDTH, 1.3, "improved"),
        (CLOCK, 0.7, "changed"),
        (CLOCK, 1.3, "changed"),
    ],
)
def test_a_change_must_be_for_the_worse_and_over_a_tenth(name, factor, state):
    nights = stepped(factor=factor, name=name, rows=[name], deviation=0)
    assert trend_of(nights, name).state == state


def test_a_noisy_row_needs_a_larger_change_and_says_how_large():
    assert smallest_text(trend_of(quiet(20))) == "+10%"
    assert smallest_text(trend_of(quiet(20), BANDWIDTH)) == "−10%"
    baseline = trend_of(quiet(61, deviation=0.1)).baseline
    assert 1.5 < baseline.worst_value / baseline.value < 1.9
    for share, state in ((0.99, "ok"), (1.01, "warning")):
        nights = quiet(61, deviation=0.1)
        nights[-1].rows[SYSCALL].value = baseline.worst_value * share
        assert trend_of(nights).state == state


def test_wild_nights_in_the_baseline_do_not_blind_it():
    nights = stepped()
    scale(nights[2:9:3], 10)
    assert trend_of(nights).state == "regression"


@pytest.mark.parametrize(("last", "state"), [(0.06, "ok"), (0.3, "regression")])
def test_a_figure_near_zero_takes_its_absolute_margin(last, state):
    nights = quiet(18, rows=[PER_ARGUMENT])
    for night, value in zip(nights, [0.001, -0.001] * 8 + [last] * 2, strict=True):
        night.rows[PER_ARGUMENT].value = value
    trend = trend_of(nights, PER_ARGUMENT)
    assert (trend.state, smallest_text(trend)) == (state, "+0.10 ns")


def test_a_change_in_a_small_share_is_told_in_percentage_points():
    row = SummaryRow("", "os.noise", {"stat": "share"}, unit="ratio")
    trend = SimpleNamespace(row=row, scale=scale_of(row))
    assert move_text(trend, 0.0005, 0.002) == "0.05 % to 0.2 % (+0.15 %)"


def test_an_alert_stands_however_long_and_ends_when_the_row_recovers():
    nights = quiet(101)
    scale(nights[16:100], 1.3)
    assert trend_of(nights[:100]).state == "regression"
    assert trend_of(nights[:100]).alert.points[0].night is nights[16]
    assert trend_of(nights).state == "ok"


def test_the_end_of_a_short_good_spell_is_no_regression():
    nights = quiet(30)
    scale(nights[14:26], 0.7)
    assert trend_of(nights).state == "ok"


def test_a_lasting_improvement_becomes_the_baseline():
    nights = quiet(32)
    scale(nights[14:30], 0.7)
    assert trend_of(nights).state == "regression"


def test_slow_drift_shows_against_the_first_nights():
    nights = quiet(150)
    for number, night in enumerate(nights):
        scale([night], 1.001**number)
    trend = trend_of(nights)
    assert trend.state == "drift"
    assert not {"warning", "regression"} & {point.state for point in trend.points}
    assert trend.alert.value / trend.baseline.value == pytest.approx(1.15, abs=0.02)
    assert trend_of(nights, BANDWIDTH).state == "ok"
    states = [point.state for point in trend.points]
    assert set(states[states.index("drift") :]) == {"drift"}


@pytest.mark.parametrize(
    ("status", "note", "state"),
    [
        ("suspect", "fio disagrees", "invalid"),
        ("failed", "it crashed", "broken"),
        ("skipped", "no permission", "missing"),
    ],
)
def test_slow_figures_that_cannot_be_trusted_are_no_regression(status, note, state):
    nights = stepped()
    mark(nights[-2:], status, note)
    trend = trend_of(nights)
    assert (trend.state, trend.alert) == (state, None)
    assert note in explain(trend)


@pytest.mark.parametrize(
    ("factor", "notes", "state"),
    [
        (2, [STOLEN, STOLEN], "warning"),
        (2, ["", STOLEN], "warning"),
        (2, [STOLEN, "", ""], "regression"),
        (2, [STOLEN, STOLEN, STOLEN], "regression"),
        (6, [STOLEN], "warning"),
        (6, ["", STOLEN], "regression"),
        (6, [STOLEN, STOLEN], "regression"),
        (6, ["disturbed: other work took 95% of the CPU"] * 2, "warning"),
        (50, ["disturbed: other work took 100% of the CPU"] * 2, "regression"),
    ],
)
def test_a_disturbance_excuses_only_a_short_change_of_its_own_size(factor, notes, state):
    nights = stepped(after=len(notes), factor=factor)
    for night, note in zip(nights[16:], notes, strict=True):
        mark([night], note=note)
    assert trend_of(nights).state == state


def test_an_excused_night_stays_out_of_the_baseline():
    nights = quiet(18)
    scale(nights[16:17], 2)
    mark(nights[16:17], note=STOLEN)
    assert trend_of(nights).baseline.nights == 16


def test_a_machine_that_is_always_disturbed_still_alerts():
    nights = stepped()
    mark(nights, note=STOLEN)
    assert trend_of(nights).state == "regression"


def test_a_broken_run_neither_confirms_nor_clears():
    nights = stepped(after=4)
    nights[-3], nights[-1] = break_run(nights[-3]), break_run(nights[-1])
    assert trend_of(nights[:-2]).state == "broken"
    assert trend_of(nights[:-1]).state == "regression"
    assert "last night was not judged" in explain(trend_of(nights))


def test_a_row_is_missing_only_if_it_was_asked_for_and_used_to_be_there():
    nights = quiet(3)
    del nights[-1].rows[SYSCALL]
    assert trend_of(nights).state == "missing"
    nights[-1].setup.manifest.parameters.experiments.remove("syscall")
    assert trend_of(nights).state == "skipped"
    mark(nights, "skipped", "no server", BANDWIDTH)
    assert trend_of(nights, BANDWIDTH).state == "skipped"


def test_a_row_that_a_new_method_skips_from_its_first_night_is_not_missing():
    nights = quiet(20)
    mark(nights[16:], "skipped", "only the full profile finds it")
    assert trend_of(nights).state == "missing"
    for night in nights[16:]:
        night.setup.manifest.method_versions["syscall"] += 1
    assert (trend_of(nights).state, trend_of(nights).is_long_unjudged) == ("skipped", False)


def test_a_new_method_restarts_only_its_own_rows():
    nights = stepped()
    for night in nights[-2:]:
        night.setup.manifest.method_versions["syscall"] += 1
    assert trend_of(nights).state == "learning"
    assert trend_of(nights).change_points == []
    assert trend_of(nights, BANDWIDTH).state == "ok"


@pytest.mark.parametrize(
    "choose",
    [
        lambda setup: setattr(setup.manifest, "profile", "full"),
        lambda setup: setup.manifest.clients.update(alpha="beta"),
        lambda setup: setattr(setup.manifest.parameters, "cache_limit_bytes", 2**30),
        lambda setup: setup.machine.tuning.append(Setting(name="turbo", asked="off")),
    ],
)
def test_another_configuration_has_a_baseline_of_its_own(choose):
    nights = stepped()
    for night in nights[-2:]:
        choose(night.setup)
    history = judged(nights)
    assert [len(track.nights) for track in history.tracks] == [2, 16]
    assert not history.alerts


def test_hosts_are_judged_apart_and_a_retired_one_raises_no_alert():
    ((track, _),) = judged([*stepped(), *quiet(20, host="beta")]).alerts
    assert track.configuration.host == "alpha"
    assert not judged([*stepped(), *quiet(40, host="beta")]).alerts


def test_runs_on_one_date_are_nights_too_but_the_alert_says_so():
    assert "less than six hours" in explain(trend_of(stepped(apart=timedelta(minutes=5))))
    assert "less than six hours" not in explain(trend_of(stepped()))


def test_an_alert_names_what_changed_that_night_if_it_touches_the_row():
    nights = stepped(after=3, rows=[SYSCALL, DISK])
    scale(nights[16:], 2, DISK)
    for number, night in enumerate(nights):
        night.setup.machine.kernel = "6.1.0" if number < 16 else "6.8.0"
        night.setup.machine.disk.scheduler = "none" if number < 16 else "bfq"
        night.setup.machine.cpu.microcode = "0x1" if number < 18 else "0x2"
    assert [str(c) for c in trend_of(nights).suspected_causes()] == ["Kernel: 6.1.0 → 6.8.0"]
    assert "none → bfq" in explain(trend_of(nights, DISK))
    assert [night for night, _ in judged(nights).tracks[0].machine_changes()] == nights[16::2]


def test_change_points_find_small_steps_and_short_spells_but_not_spikes():
    nights = quiet(120)
    scale(nights[30:], 1.07)
    scale(nights[70:74], 1.5)
    scale([nights[0], nights[50], nights[-1]], 4)
    found = trend_of(nights).change_points
    assert [nights.index(point.night) for point in found] == [30, 70, 74]
    assert found[0].after / found[0].before == pytest.approx(1.07, abs=0.015)
    assert trend_of(nights, BANDWIDTH).change_points == []


def test_a_row_that_a_nights_own_series_left_out_is_not_missing():
    nights = quiet(18)
    for night in nights[-3:]:
        del night.rows[SYSCALL]
    assert trend_of(nights).points[-1].state == "missing"
    for night in nights[-3:]:
        night.setup.manifest.parameters.requested = {"syscall": Request(None, [{"call": ["dup"]}])}
    assert trend_of(nights).points[-1].state == "skipped"
