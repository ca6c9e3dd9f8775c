"""`osmeter show`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    bundle: Annotated[Path, typer.Argument(help="A bundle's folder, or a packed bundle.")] = Path(
        "results/latest"
    ),
    every_row: Annotated[
        bool, typer.Option("--all", help="Show every row, not only the headline ones.")
    ] = False,
    ticks: Annotated[
        bool, typer.Option("--ticks", help="Give times in the counter's ticks, beside cycles.")
    ] = False,
) -> None:
    """Print a bundle's summary table, and check its sums."""
    from osmeter.bundle.opening import open_bundle
    from osmeter.bundle.sums import check_sums
    from osmeter.catalog.user_experiments import adopt
    from osmeter.report.terminal import print_summary

    with open_bundle(bundle) as opened:
        adopt(opened.manifest)
        print_summary(opened, every_row, ticks)
        check_sums(opened.folder)
