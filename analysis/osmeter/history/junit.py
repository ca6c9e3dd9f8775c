"""A history as JUnit XML: a test for the run, and one for each headline row."""

from osmeter.history.gate import Policy, Verdict
from osmeter.history.judging import History, HostHistory
from osmeter.history.messages import explain, track_title
from osmeter.history.trend import Trend
from osmeter.report.junit import Case, Outcome, Suite, render_junit


def _outcome(trend: Trend, policy: Policy) -> Outcome:
    if trend.alert or policy.fails_strict(trend):
        return "failure"
    return "passed" if trend.last.is_judged else "skipped"


def _case(trend: Trend, policy: Policy, blamed: bool) -> Case:
    outcome = _outcome(trend, policy)
    if outcome == "skipped" and blamed and (trend.state == "broken" or trend.is_long_unjudged):
        outcome = "error"
    disturbed = trend.last.disturbance and f"Disturbed: {trend.last.disturbance}."
    return Case(trend.label, outcome, trend.state, f"{explain(trend)} {disturbed}".strip())


def _suite(track: HostHistory, policy: Policy, blamed: bool) -> Suite:
    facts = {
        "hostname": track.configuration.host,
        "timestamp": track.nights[-1].started.strftime("%Y-%m-%dT%H:%M:%S"),
    }
    return Suite(track_title(track), [_case(t, policy, blamed) for t in track.trends], facts)


def _run(history: History, verdict: Verdict) -> Case:
    if verdict.problems:
        return Case(
            "The run", "error", "unjudged", "\n".join(problem.text for problem in verdict.problems)
        )
    if damaged := history.damaged_newest:
        text = "\n".join(f"{entry.name}: {entry.reason}" for entry in damaged)
        return Case("The run", "failure", "damaged", text)
    return Case("The run")


def as_junit(name: str, history: History, verdict: Verdict, policy: Policy) -> bytes:
    suites = [_suite(track, policy, bool(verdict.problems)) for track in history.current]
    return render_junit(name, [Suite("osmeter", [_run(history, verdict)]), *suites])
