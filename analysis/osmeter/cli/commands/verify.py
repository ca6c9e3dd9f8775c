"""`osmeter verify`."""

from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import run_options as options


def command(
    bundle: Annotated[Path, typer.Argument(help="A bundle's folder, or a packed bundle.")],
    repair: Annotated[
        bool,
        typer.Option("--repair", help="First rebuild any table that was edited, saved or lost."),
    ] = False,
    experiments: options.Experiments = None,
) -> None:
    """Check a bundle's sums and schema, and that its tables follow from its raw data."""
    from osmeter.derive.repair import repair_tables
    from osmeter.derive.verify import verify
    from osmeter.errors import printable

    options.use_experiments(experiments)
    for remark in repair_tables(bundle) if repair else []:
        print(printable(remark))
    for remark in verify(bundle):
        print(printable(remark))
    print("The bundle is intact.")
