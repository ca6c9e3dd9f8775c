import pytest

from osmeter.run.progress import Clock
from osmeter.units import format_duration


@pytest.mark.parametrize(("step_s", "low", "high"), [(10, 100, 100), (30, 250, 300), (5, 50, 60)])
def test_the_time_left_follows_the_pace_so_far(step_s, low, high):
    clock = Clock([10] * 20)
    for step in range(11):
        clock.begin_step(step * step_s)
    assert low <= clock.left_s(10 * step_s) <= high


def test_a_step_that_overruns_does_not_eat_the_time_of_the_others():
    clock = Clock([10, 10])
    clock.begin_step(0)
    assert clock.left_s(500) == 10


def test_durations_are_as_rough_as_they_are_known():
    assert list(map(format_duration, (0, 43, 200, 7500))) == ["5 s", "45 s", "3 min", "2 h 5 min"]
