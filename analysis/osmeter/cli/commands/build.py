"""`osmeter build`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import run_options as options


def command(
    architectures: Annotated[
        list[str] | None,
        typer.Option(
            "--arch",
            metavar="ARCH",
            help="x86_64 or aarch64, for Linux or after macos- or windows-; may be repeated. "
            "Writes osmeter-bench-ARCH. "
            "Without it, writes osmeter-bench for this machine's architecture.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write to.")
    ] = Path("build"),
    builder: Annotated[
        str,
        typer.Option(
            envvar="OSMETER_BUILDER",
            metavar="NAME",
            help="make, nix, or auto: Nix where it works. All give the same bytes.",
        ),
    ] = "make",
    experiments: options.Experiments = None,
) -> None:
    """Compile the benchmark with the pinned compiler, or with the one that CC names."""
    from osmeter.build.user_code import build_with
    from osmeter.catalog.discovery import user_folders

    options.use_experiments(experiments)
    own = list(user_folders().values())
    for architecture in architectures or [os.uname().machine]:
        name = None if architectures else "osmeter-bench"
        record = build_with(own, architecture, out, builder=builder, name=name, announce=_say)
        _say(record.description)
        print(f"{record.sha256}  {out / record.path.name}")


def _say(message: str) -> None:
    print(f"osmeter: {message}", file=sys.stderr, flush=True)
