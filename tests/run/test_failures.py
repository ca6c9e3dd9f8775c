import pytest

from osmeter.run.events import Failure
from osmeter.run.failures import LOGIN_TASK, explain, explain_all


def lost(said, task=LOGIN_TASK):
    message = f"Task failed: Failed to connect to the host via ssh: {said}"
    return Failure(host="a", task=task, message=message, unreachable=True)


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("Host key verification failed.", "Log in once with ssh"),
        ("@ HOST IDENTIFICATION HAS CHANGED! @\nHost key verification failed.", "ssh-keygen -R"),
        ("ssh: Could not resolve hostname a", "spelling"),
        ("ssh: connect to host a port 22: Connection timed out", "Check that it is up"),
    ],
)
def test_each_way_of_failing_to_log_in_has_its_fix(said, fix):
    text = explain(lost(said))
    assert text.startswith("a: SSH cannot log in (")
    assert fix in text
    assert "\n" not in text


def test_a_lost_host_is_mentioned_once():
    lines = explain_all([lost("Broken pipe", "Measure"), lost("No route to host", "Stop")])
    assert lines == [
        "a: The SSH connection was lost (Broken pipe). The network failed, or the host went down."
    ]
