"""`osmeter stage`, by which the playbooks reach the controller's logic."""

import sys

import typer

command = typer.Typer(hidden=True)


@command.callback(invoke_without_command=True)
def _run_stage(stage: str) -> None:
    """Run one stage of the playbook. It reads its request from standard input."""
    import msgspec

    from osmeter.run.stages import run_stage

    reply = run_stage(stage, sys.stdin.buffer.read())
    print("\x1e" + msgspec.json.encode(reply).decode())
