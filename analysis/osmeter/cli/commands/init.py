"""`osmeter init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from osmeter.errors import BadInput

_DEFAULT = Path("inventory.yml")


def command(
    path: Annotated[
        Path, typer.Argument(metavar="[FILE]", help="The inventory to write, or its folder.")
    ] = _DEFAULT,
) -> None:
    """Write a commented inventory, to fill in with the hosts to measure."""
    if path.is_dir() or not path.suffix:
        path /= _DEFAULT
    if path.suffix not in (".yml", ".yaml"):
        raise BadInput(f"The inventory is YAML, so its name must end in .yml or .yaml: {path}")
    if path.exists() or path.is_symlink():
        raise BadInput(f"{path} exists, and is left as it is. Edit it, or name another file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as inventory:
        inventory.write(Path(__file__).with_name("init.yml").read_bytes())
    option = f"-i {shlex.quote(str(path))}"
    print(f"Wrote {path}. Name your hosts in it, then:")
    print(f"  osmeter doctor {option}    # checks them, and changes nothing")
    print(f"  osmeter run {option}")
