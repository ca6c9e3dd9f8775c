"""Says what went wrong in a sentence or two, from what Ansible reported."""

import re
from collections.abc import Iterable

from osmeter.errors import PROCESS_LIMIT
from osmeter.run import process_limit
from osmeter.run.events import Failure

CONTROLLER = "osmeter-controller"
LOGIN_TASK = "Log in"

_SSH_ADVICE = {
    r"IDENTIFICATION HAS CHANGED": "Its host key has changed. If it was reinstalled, remove the "
    "old key with `ssh-keygen -R`, then log in once with ssh.",
    r"[Hh]ost key verification failed": "Its host key is not known. Log in once with ssh, and "
    "accept the key if it is the one that the provider shows.",
    r"Permission denied": "Check ansible_user and the key (ansible_ssh_private_key_file, or "
    "`ssh-add`).",
    r"Could not resolve": "Check the spelling of its name or of ansible_host.",
    r"Connection refused": "Check that sshd runs there, and ansible_port.",
    r"": "Check that it is up, and ansible_host and ansible_port.",
}
_ANSIBLE_PREAMBLE = re.compile(
    r"^(Task failed: |Module failed: |Action failed: |Failed to connect to the host via ssh: "
    r"|Data could not be sent to remote host .*? over ssh: ?)+"
)


def explain(failure: Failure) -> str:
    text = _explain(failure)
    if process_limit.is_told_of_in(failure.message) and PROCESS_LIMIT not in text:
        return f"{text.rstrip('.')}. {PROCESS_LIMIT}"
    return text


def _explain(failure: Failure) -> str:
    if failure.host == CONTROLLER:
        return _ANSIBLE_PREAMBLE.sub("", failure.message)
    said = " ".join(_ANSIBLE_PREAMBLE.sub("", failure.message).split())
    if failure.unreachable:
        return f"{failure.host}: {_explain_connection(failure, said)}"
    if "Timed out after" in said or "expected time frame" in said:
        said = f"It stopped answering during '{failure.task}'. It may be frozen, or out of memory."
    return f"{failure.host}: {said or f'The task {failure.task!r} failed.'}"


def _explain_connection(failure: Failure, said: str) -> str:
    last_line = _ANSIBLE_PREAMBLE.sub("", failure.message).strip().rpartition("\n")[2]
    reason = f" ({last_line.rstrip('.')})" if last_line else ""
    if failure.task != LOGIN_TASK:
        return f"The SSH connection was lost{reason}. Check the host, its sshd and the network."
    advice = next(text for sign, text in _SSH_ADVICE.items() if re.search(sign, said))
    return f"SSH cannot log in{reason}. {advice}"


def explain_all(failures: Iterable[Failure]) -> list[str]:
    """Each distinct cause once. A host that is lost stays lost, which is no news."""
    lost: set[str] = set()
    lines = []
    for failure in failures:
        if not (failure.unreachable and failure.host in lost):
            lines.append(explain(failure))
        if failure.unreachable:
            lost.add(failure.host)
    return list(dict.fromkeys(lines))


def as_list(lines: list[str]) -> str:
    return " " + lines[0] if len(lines) == 1 else "".join(f"\n- {line}" for line in lines)
