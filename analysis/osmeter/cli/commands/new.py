"""`osmeter new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from osmeter.errors import BadInput


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The experiment's name, and so its new folder.")
    ],
) -> None:
    """Write a working experiment of your own, to change into what you want to measure."""
    from osmeter.catalog.user_experiments import check_name

    name = folder.name
    check_name(name)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput(f"{folder} exists, and is left as it is. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, target in ((".c", f"{name}.c"), (".yml", "spec.yml")):
        template = Path(__file__).with_suffix(suffix).read_text("utf-8")
        (folder / target).write_text(template.replace("NAME", name), "utf-8")
    print(
        f"Wrote {folder / name}.c, which measures, and {folder / 'spec.yml'}, which describes it."
    )
    print(f"It runs as it is:\n  osmeter run --experiments {shlex.quote(str(folder))}")
