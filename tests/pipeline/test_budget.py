"""`--budget`: more passes once the profile's are in."""

import signal

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.derive.verify import verify
from tests.support.faults import assert_clean, command, latest, raw_files
from tests.support.redaction import assert_fit_to_publish
from tests.support.runs import osmeter


def test_the_rest_of_a_budget_adds_rounds_to_headline_rows_only(tmp_path):
    arguments = ("--profile", "smoke", "--only", "timer,core_latency", "--budget", "4s")
    done = osmeter("run", *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "[1/1] timer, pass 2 of 2" in done.stdout
    assert "The tables follow from the raw data." in verify(latest(tmp_path))
    bundle = Bundle(latest(tmp_path))
    assert (bundle.manifest.complete, bundle.manifest.parameters.budget_s) == (True, 4)
    clocks = {row.params.get("clock") for row in bundle.summary if row.rounds > 1}
    assert clocks == {"counter"}
    assert_fit_to_publish(tmp_path)


@pytest.mark.parametrize("budget", ["10", "0s", "soon"])
def test_a_budget_that_is_no_usable_time_is_refused(cli, budget):
    done = cli("run", "--budget", budget)
    assert done.status == 2
    assert "such as 90s or 10m" in done.err


@pytest.mark.slow
def test_a_run_stopped_in_its_budget_is_resumed_with_its_server(bed, start, tmp_path):
    with start("--profile", "smoke", "--only", "net_connect", "--budget", "30s") as run:
        run.wait_for("[2/2]")
        finished = raw_files(tmp_path)
        run.process.send_signal(signal.SIGINT)
        assert run.finish()[0] == 3
    assert not Bundle(latest(tmp_path)).manifest.complete
    refused = command("run", bed, tmp_path, "--resume", "--budget", "1m")
    assert (refused.returncode, "osmeter_budget was 30" in refused.stderr) == (2, True)

    resumed = command("run", bed, tmp_path, "--resume")
    assert resumed.returncode == 0, resumed.stderr
    assert "[1/1] net_connect, pass 3 of 3" in resumed.stdout
    assert raw_files(tmp_path).items() > finished.items()
    remote = [row for row in Bundle(latest(tmp_path)).summary if row.params["path"] == "remote"]
    assert all(row.rounds > 2 for row in remote)
    assert_clean(bed)
