"""`osmeter nightly`."""

from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import run_options as options
from osmeter.cli.commands.history import AcceptedFile
from osmeter.errors import printable


def command(
    inventory: options.Inventory = None,
    profile: options.Profile = None,
    only: options.Only = None,
    out: options.Out = None,
    data_dir: options.DataDir = None,
    published: Annotated[
        Path | None,
        typer.Option(
            "--publish", metavar="DIR", help="For the files that CI reads. Default: OUT/nightly."
        ),
    ] = None,
    accepted: AcceptedFile = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a headline row is invalid or missing.")
    ] = False,
    assignments: options.Assignments = None,
    verbose: options.Verbose = False,
) -> None:
    """Run, judge the run against the earlier bundles, and publish the result even on failure."""
    from osmeter.cli.document_text import print_document
    from osmeter.history.document import verdict_last
    from osmeter.history.folder import PUBLISHED_FOLDER
    from osmeter.nightly.night import run_night
    from osmeter.nightly.publishing import document_of
    from osmeter.run import launch

    def run() -> launch.RunOutcome:
        variables, files = options.split_assignments(assignments or [])
        chosen = inventory, profile, only or (), out, data_dir
        return launch.run(
            launch.RunRequest(*chosen, extra_vars=variables, variable_files=files, verbose=verbose)
        )

    results = (out or Path("results")).expanduser()
    published = (published or results / PUBLISHED_FOLDER).expanduser()
    tonight = run_night(run, results, published, accepted, strict)
    if tonight.history.current:
        print()
        print_document(verdict_last(document_of(tonight, brief=True)))
    print(printable(f"Published: {published}"), flush=True)
    options.finish(tonight.exit_status, "\n".join(tonight.problems))
