"""`osmeter history`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli.comparison_output import AsJson, check_page
from osmeter.errors import BadInput, Finding, printable

AcceptedFile = Annotated[
    Path | None,
    typer.Option(
        "--accepted",
        metavar="FILE",
        help="The known changes. Default: accepted.yml by the bundles.",
    ),
]


def command(
    path: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="A folder of bundles, each of which is a night.")
    ] = Path("results"),
    as_json: AsJson = False,
    page: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE.html", help="Also write a page of trend plots."),
    ] = None,
    accepted: AcceptedFile = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ROW", help="Accept this row's change, or all; may be repeated."),
    ] = None,
    reason: Annotated[str, typer.Option(help="Why the change is accepted.")] = "",
) -> None:
    """Judge a folder of nightly bundles. Exits 1 for a confirmed regression or a slow drift."""
    from osmeter.history.accepted import add_accepted, read_accepted
    from osmeter.history.accepting import acceptances_for
    from osmeter.history.document import compose, verdict_last, write_page
    from osmeter.history.folder import ACCEPTED_FILE, read_folder
    from osmeter.history.judging import judge

    check_page(page, [])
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
    if as_json:
        from osmeter.history import as_json as view

        print(json.dumps(view.as_json(history), indent=2))
    else:
        from osmeter.cli.document_text import print_document

        print_document(verdict_last(compose(history, brief=True)))
        if history.alerts:
            print("If a change is meant, add: --accept ROW --reason TEXT (or --accept all).")
        if page is None:
            print("--html FILE plots the trends.")
    if page:
        write_page(compose(history, brief=False), page)
        print(printable(f"Trends: {page}"), file=sys.stderr)
    if history.alerts or folder.damaged_newest():
        raise typer.Exit(Finding.exit_status)
