"""One night from start to end."""

from collections.abc import Callable
from pathlib import Path

from osmeter.errors import BadInput, BrokenRun, OsmeterError, explain_os_error
from osmeter.history.folder import Folder
from osmeter.history.gate import Policy
from osmeter.history.judging import History
from osmeter.history.nightly.publishing import publish
from osmeter.history.nightly.result import NightlyResult, judge_tonight
from osmeter.run.launch import RunOutcome

_CUT_OFF = (
    "osmeter is still running, or was killed before it could judge the night. "
    "If it was killed, `osmeter restore` seals the bundle and puts the hosts back."
)


def run_night(
    run: Callable[[], RunOutcome],
    results: Path,
    published: Path,
    accepted: Path | None,
    policy: Policy,
) -> NightlyResult:
    # A kill leaves no chance to publish, so until the night is over the files say just that.
    tonight = NightlyResult(History(Folder(results)), policy)
    tonight.add_problem(BrokenRun.exit_status, _CUT_OFF)
    publish(tonight, published)
    tonight.problems.clear()
    try:
        outcome = run()
        if outcome.exit_status or outcome.bundle is None:
            status = outcome.exit_status or BrokenRun.exit_status
            tonight.add_problem(status, outcome.message or "The run left no bundle.")
        if outcome.bundle:
            judge_tonight(tonight, outcome.bundle, accepted)
    except OsmeterError as error:
        tonight.add_problem(error.exit_status, str(error))
    except OSError as error:
        tonight.add_problem(BadInput.exit_status, explain_os_error(error))
    publish(tonight, published)
    return tonight
