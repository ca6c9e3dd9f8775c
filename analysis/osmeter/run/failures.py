"""Lists what went wrong, from the errors that the playbooks recorded."""

import re

from osmeter.errors import PROCESS_LIMIT
from osmeter.run import process_limit
from osmeter.run.state import View

_ANSIBLE_PREAMBLE = re.compile(r"^(Task failed: |Module failed: |Action failed: )+")


def _explain(error: str) -> str:
    said = " ".join(_ANSIBLE_PREAMBLE.sub("", error).split())
    if "Timed out after" in said or "expected time frame" in said:
        return "It stopped answering. It may be frozen, or out of memory."
    if process_limit.is_mentioned_in(said) and PROCESS_LIMIT not in said:
        return f"{said.rstrip('.')}. {PROCESS_LIMIT}"
    return said


def host_errors(view: View, instead: dict[str, list[str]] | None = None) -> list[str]:
    """Each cause once. A host that is lost stays lost, whatever ssh says the next time."""
    lines: dict[tuple[str, str], str] = {}
    for host, variables in view.variables.items():
        recorded = variables.get("benchmark_errors", []) + variables.get("osmeter_errors", [])
        for error in recorded and (instead or {}).get(host, recorded):
            cause = "lost" if "SSH connection was lost" in error else error
            lines.setdefault((host, cause), f"{host}: {_explain(error)}")
    return list(lines.values())


def as_list(lines: list[str]) -> str:
    return " " + lines[0] if len(lines) == 1 else "".join(f"\n- {line}" for line in lines)
