from tests.support.recording import recording


@recording
def no_clock_runs_backwards(bench):
    result = bench.run("timer")
    assert result.check("timer.read", "backward_steps", clock="monotonic").verdict == "pass"
    assert result.verdicts("backward_steps") == {"pass"}
    return result


def test_a_clock_that_ran_backwards_is_suspect():
    result = no_clock_runs_backwards.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    result.samples(clock="monotonic")[0]["backward_steps"] = 1
    row = result.row("timer.read", clock="monotonic")
    assert (row.status, "ran backwards" in row.note) == ("suspect", True)
