"""Green means judged, and fine: by example, and over generated histories."""

import dataclasses
import random
from datetime import datetime, timedelta, timezone
from pathlib import Path
from xml.etree import ElementTree

import pytest

from osmeter.history.accepted import Acceptance
from osmeter.history.folder import Folder
from osmeter.history.gate import Policy, decide
from osmeter.history.judging import judge
from osmeter.history.junit import as_junit
from osmeter.history.messages import explain
from tests.support.nights import (
    BANDWIDTH,
    SYSCALL,
    break_run,
    judged,
    mark,
    quiet,
    redated,
    scale,
    stepped,
    trend_of,
    written,
)

DAY, YEAR = timedelta(days=1), timedelta(days=365)
BUSY = "disturbed: other work took 40% of the CPU"


def until_today(nights):
    shift = datetime.now(timezone.utc) - nights[-1].started
    return [redated(night, shift) for night in nights]


def status(nights, tonight=None, acceptances=(), **options):
    """Checks on the way that JUnit is red exactly when the status is."""
    folder = Folder(Path(), sorted(nights, key=lambda night: night.started))
    history, policy = (
        judge(folder, list(acceptances), tonight and tonight.bundle),
        Policy(**options),
    )
    verdict = decide(history, policy)
    report = ElementTree.fromstring(as_junit("", history, verdict, policy))
    failures, errors = int(report.get("failures")), int(report.get("errors"))
    assert verdict.exit_status == (1 if failures else 3 if errors else 0)
    return verdict.exit_status


def test_the_first_two_nights_pass_only_when_the_job_is_said_to_be_new():
    assert [status(quiet(count)) for count in (1, 2, 3)] == [3, 3, 0]
    assert [status(quiet(count), allow_learning=True) for count in (1, 2)] == [0, 0]
    assert status([break_run(*quiet(1))], allow_learning=True) == 3


@pytest.mark.parametrize("place", [list, until_today], ids=["long ago", "up to today"])
@pytest.mark.parametrize("host", ["alpha", "beta"])
@pytest.mark.parametrize("shift", [YEAR, -YEAR, 100 * YEAR])
@pytest.mark.parametrize("count", [1, 2])
def test_misdated_good_nights_do_not_mute_an_alert(place, host, shift, count):
    nights = place(stepped(20, 5, 2))
    strays = [redated(night, shift) for night in place(quiet(count, host=host))]
    assert status([*nights, *strays]) == status([*nights, *strays], nights[-1]) == 1


@pytest.mark.parametrize("host", ["alpha", "beta"])
def test_a_bad_night_from_the_future_raises_no_alarm(host):
    nights = until_today(quiet(20))
    stray = redated(until_today(stepped(0, 1, 2, host=host))[0], YEAR)
    assert status([*nights, stray]) == status([*nights, stray], nights[-1]) == 0
    left_out = [entry.kind for entry in judged([*nights, stray]).left_out]
    assert left_out == (["misdated"] if host == "alpha" else [])


@pytest.mark.parametrize("shift", [YEAR, -YEAR])
def test_a_clock_that_stays_wrong_is_not_green(shift):
    nights = until_today(quiet(20))
    nights[-3:] = [redated(night, shift) for night in nights[-3:]]
    assert status(nights, nights[-1] if shift < DAY else None) == 3


def test_after_a_long_break_three_good_nights_end_an_alert():
    nights = quiet(23)
    scale(nights[16:20], 2)
    nights[20:] = [redated(night, 30 * DAY) for night in nights[20:]]
    assert [status(nights[:count]) for count in (21, 22, 23)] == [1, 1, 0]
    assert "break" in explain(trend_of(nights[:21]))


def test_a_last_run_that_broke_is_not_green_unless_it_was_an_old_trial():
    nights = quiet(20)
    assert status([*nights[:-1], break_run(nights[-1])]) == 3
    assert status([*nights, break_run(*quiet(1, host="beta"))]) == 0
    assert status([*nights, *map(break_run, quiet(18, host="beta"))]) == 3
    mark(nights[-1:], "failed")
    assert status(nights) == 3


@pytest.mark.parametrize("fault", ["suspect", "skipped"])
def test_a_row_may_go_unjudged_for_two_nights_but_not_three(fault):
    nights = quiet(8)
    mark(nights[5:], fault)
    assert [status(nights[:count]) for count in (6, 7, 8)] == [0, 0, 3]
    assert status(nights[:6], strict=True) == 1
    mark(nights[5:], fault, name=BANDWIDTH)
    assert status(nights[:6]) == 3
    mark(nights, fault)
    mark(nights, name=BANDWIDTH)
    assert status(nights) == 0, "a row that never had a figure here is not expected to"


def test_a_warning_that_no_night_settles_is_not_green():
    nights = stepped(after=3)
    mark(nights[-2:], "suspect")
    assert [status(nights[:count]) for count in (17, 18, 19)] == [0, 0, 3]
    assert status(stepped(2, 1, 2)) == 0


def test_an_accepted_lapse_is_waived_until_the_row_is_steady_again(tmp_path, osmeter):
    nights = quiet(30)
    mark([*nights[4:7], *nights[9:12], *nights[27:]], "suspect")
    accepted = [Acceptance(nights[6].started)]
    assert [status(nights[:count], None, accepted) for count in (7, 12, 30)] == [0, 0, 3]
    written(tmp_path, nights[:7])
    assert osmeter("history", tmp_path).status == 3
    assert osmeter("history", tmp_path, "--accept", "all", "--reason", "flaky").status == 0


@pytest.mark.parametrize("fault", ["suspect", "skipped"])
@pytest.mark.parametrize("last", [lambda night: night, break_run], ids=["measured", "broken"])
def test_accepting_a_change_does_not_excuse_a_lapse_that_begins_after_it(fault, last):
    nights = stepped(16, 6)
    nights[18] = last(nights[18])
    mark(nights[19:], fault)
    accepted = [Acceptance(nights[18].started)]
    assert [status(nights[:count], None, accepted) for count in (21, 22)] == [0, 3]


def test_a_host_whose_clock_has_long_been_ahead_retires_no_other():
    ahead = [redated(night, 20 * DAY) for night in until_today(quiet(25, host="beta"))]
    assert status([*until_today(stepped(20, 5, 2)), *ahead]) == 1


def test_of_two_profiles_that_take_turns_neither_hides_that_the_other_broke():
    first, second = quiet(8), [redated(night, DAY / 24) for night in quiet(10)]
    first[5:] = map(break_run, first[5:])
    for night in second:
        night.setup.manifest.profile = "full"
    assert status([*first, *second[:8]]) == 3
    assert status([*first, *second]) == 0, "the first is no longer run"


def test_an_alert_outlives_its_method_until_it_is_accepted():
    nights = stepped(after=8)
    for night in nights[18:]:
        night.setup.manifest.method_versions["syscall"] += 1
    assert status(nights) == 1
    assert "method has changed" in explain(trend_of(nights))
    assert status(nights, None, [Acceptance(nights[-1].started)]) == 0


def test_a_job_that_has_stopped_is_not_green_under_an_age_limit():
    nights = until_today(quiet(5))
    assert [status(nights[:count], max_age_days=1) for count in (3, 5)] == [3, 0]


def test_strict_refuses_a_disturbed_row():
    nights = quiet(5)
    mark(nights[-1:], note=BUSY)
    assert (status(nights), status(nights, strict=True)) == (0, 1)


# Each mishap takes the night that was run, and gives what reaches the folder.
def _marked(state, note=""):
    def mishap(night, _):
        mark([night], state, note)
        return [night]

    return mishap


def _without_the_row(night, _):
    del night.rows[SYSCALL]
    return [night]


def _by_another_method(night, _):
    night.setup.manifest.method_versions["syscall"] += night.started.toordinal()
    return [night]


def _on_another_kernel(night, draw):
    night.setup.machine.kernel = f"7.{draw.randrange(9)}"
    return [night]


def _shift(draw):
    return draw.choice([-1, 1]) * draw.choice([3, 20, 365, 9000]) * DAY + draw.random() * DAY / 2


def _with_a_stray(host, profile):
    def mishap(night, draw):
        (stray,) = quiet(1, host=host)
        stray.setup.manifest.profile = profile
        return [redated(stray, night.started - stray.started + _shift(draw)), night]

    return mishap


MISHAPS = {
    "missing": lambda night, _: [],
    "broken": lambda night, _: [break_run(night)],
    "misdated": lambda night, draw: [redated(night, _shift(draw))],
    "duplicated": lambda night, _: [dataclasses.replace(night, bundle="copy"), night],
    "disturbed": _marked("ok", "disturbed: other work took 95% of the CPU"),
    "suspect": _marked("suspect"),
    "skipped": _marked("skipped"),
    "failed": _marked("failed"),
    "no row": _without_the_row,
    "another method": _by_another_method,
    "another kernel": _on_another_kernel,
    "a good night added": _with_a_stray("alpha", "quick"),
    "another profile added": _with_a_stray("alpha", "smoke"),
    "another host added": _with_a_stray("beta", "quick"),
}
# These leave no evidence that the row is fine, and no doubt about which night is the last.
HONEST = [name for name in MISHAPS if name not in ("misdated", "a good night added")]


def lived(seed, mishaps, rate):
    """Each command's status on each night of a regression, of those on which a run ended."""
    draw = random.Random(seed)
    before, after = draw.choice([4, 9, 20]), 12
    nights = stepped(before, after, draw.choice([2, 6]), seed=seed, deviation=0.02)
    folder, statuses = [], {"history": [], "nightly": []}
    for number, night in enumerate(nights):
        befalls = number >= before or (number >= 4 and draw.random() < 0.2)
        mishap = MISHAPS[draw.choice(mishaps)] if befalls and draw.random() < rate else None
        arrived = mishap(night, draw) if mishap else [night]
        folder += arrived
        if number >= before and arrived:
            shift = datetime.now(timezone.utc) - night.started
            seen = [redated(each, shift) for each in folder]
            statuses["nightly"].append(status(seen, seen[-1]))
            statuses["history"].append(status(seen, max_age_days=2))
    return statuses


def longest_green(statuses):
    return max(map(len, "".join(".x"[bool(each)] for each in statuses).split("x")))


@pytest.mark.parametrize("seed", range(30))
def test_no_mix_of_mishaps_keeps_a_large_regression_green_for_three_nights(seed):
    for command, statuses in lived(seed, HONEST, 0.7).items():
        assert longest_green(statuses) <= 2, (command, statuses)


@pytest.mark.parametrize("seed", range(30))
def test_nor_for_a_week_with_wrong_dates_and_good_nights_slipped_in(seed):
    for command, statuses in lived(seed, [*MISHAPS, *["misdated"] * 3], 0.5).items():
        assert longest_green(statuses) < 7, (command, statuses)


@pytest.mark.parametrize("mishap", [name for name in HONEST if name != "missing"])
def test_one_mishap_on_every_night_is_never_green_again(mishap):
    for command, statuses in lived(1, [mishap], 1).items():
        assert 0 not in statuses[2:], (command, statuses)


def test_a_regression_outlasts_the_window_whatever_else_befalls_its_nights():
    nights = stepped(5, 80, 2)
    mark(nights[5:], note=BUSY)
    mark(nights[6::4], "suspect")
    assert status(nights) == 1
    assert trend_of(nights).baseline.nights == 5
