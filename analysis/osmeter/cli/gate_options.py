"""The options that history and nightly share."""

from pathlib import Path
from typing import Annotated

import typer

AcceptedFile = Annotated[
    Path | None,
    typer.Option(
        "--accepted",
        metavar="FILE",
        help="The known changes. Default: accepted.yml beside the bundles.",
    ),
]
Strict = Annotated[
    bool,
    typer.Option("--strict", help="Exit 1 if a headline row is invalid, missing or disturbed."),
]
AllowLearning = Annotated[
    bool,
    typer.Option("--allow-learning", help="For a new job: exit 0 on the first two nights."),
]
