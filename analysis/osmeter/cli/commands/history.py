"""`osmeter history`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import gate_options
from osmeter.cli.comparison_output import AsJson, Junit, check_junit, check_page
from osmeter.errors import BadInput, printable


def command(
    path: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="A folder of bundles, each of which is a night.")
    ] = Path("results"),
    as_json: AsJson = False,
    page: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE.html", help="Also write a page of trend plots."),
    ] = None,
    junit: Junit = None,
    accepted: gate_options.AcceptedFile = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ROW", help="Accept this row's change, or all; may be repeated."),
    ] = None,
    reason: Annotated[str, typer.Option(help="Why the change is accepted.")] = "",
    strict: gate_options.Strict = False,
    allow_learning: gate_options.AllowLearning = False,
    max_age_days: Annotated[
        int | None,
        typer.Option(
            "--max-age", metavar="DAYS", min=1, help="Exit 3 if a host's last night is older."
        ),
    ] = None,
) -> None:
    """Judge a folder of nightly bundles.

    Exits 1 for a confirmed regression or a slow drift, and 3 if it could not judge.
    """
    from osmeter.bundle.writing import write_atomically
    from osmeter.history.accept_option import acceptances_for
    from osmeter.history.accepted import add_accepted, read_accepted
    from osmeter.history.document import compose, verdict_last
    from osmeter.history.folder import ACCEPTED_FILE, read_folder
    from osmeter.history.gate import Policy, decide
    from osmeter.history.judging import judge
    from osmeter.history.junit import as_junit

    check_page(page, [])
    check_junit(junit)
    if bool(accept) != bool(reason.strip()):
        raise BadInput("--accept and --reason go together: --accept 'System call' --reason TEXT.")
    if accepted and not accepted.exists() and not accept:
        raise BadInput(f"{accepted} does not exist. --accept makes it.")
    folder, accepted = read_folder(path), accepted or path / ACCEPTED_FILE
    if not folder.nights and not folder.damaged:
        why = "".join(f" {entry.name}: {entry.reason}" for entry in folder.left_out[:3])
        raise BadInput(f"{path} holds no bundles.{why} `osmeter nightly --out DIR` adds one.")
    history = judge(folder, read_accepted(accepted, folder.nights))
    if accept:
        add_accepted(accepted, acceptances_for(history, accept, reason.strip()))
        print(printable(f"Accepted, in {accepted}."), file=sys.stderr)
        history = judge(folder, read_accepted(accepted, folder.nights))
    policy = Policy(strict, allow_learning, max_age_days)
    verdict = decide(history, policy)
    if as_json:
        from osmeter.history import as_json as view

        print(json.dumps(view.as_json(history, verdict), indent=2))
    else:
        from osmeter.report.console import print_sections

        print_sections(verdict_last(compose(history, verdict, brief=True)))
        if history.alerts:
            print("If a change is intended, add: --accept ROW --reason TEXT (or --accept all).")
        if page is None:
            print("--html FILE plots the trends.")
    if junit:
        write_atomically(junit, as_junit("osmeter history", history, verdict, policy))
    if page:
        from osmeter.report.page import write_page

        write_page(compose(history, verdict, brief=False), page)
        print(printable(f"Trends: {page}"), file=sys.stderr)
    raise typer.Exit(verdict.exit_status)
