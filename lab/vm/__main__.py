"""`python -m lab.vm up|down|save`."""

import argparse
import os
import shlex
import sys

from lab.vm import bed
from lab.vm.layout import CLIENT, INVENTORY, SSH_CONFIG
from osmeter.errors import OsmeterError


def snapshot_name(text: str) -> str:
    # QEMU would take a bare number for a snapshot's position.
    if not (text.isascii() and text.isidentifier()):
        raise argparse.ArgumentTypeError("use letters, digits and _, starting with a letter")
    return text


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m lab.vm", description="The two-VM rehearsal bed.")
    actions = top.add_subparsers(dest="action", required=True)
    up = actions.add_parser("up", help="start both guests, fresh or from a snapshot")
    up.add_argument("snapshot", nargs="?", type=snapshot_name)
    save = actions.add_parser("save", help="take a snapshot of both guests")
    save.add_argument("snapshot", type=snapshot_name)
    actions.add_parser("down", help="stop both guests and drop what changed in them")
    return top


def bring_up(snapshot: str | None) -> None:
    if snapshot is None and bed.is_up():
        print("The bed is already up. For fresh guests, run `make lab-down` first.")
    else:
        bed.up(snapshot or bed.FRESH)
    inventory, config = (shlex.quote(os.path.relpath(path)) for path in (INVENTORY, SSH_CONFIG))
    print(f"Rehearse:  .venv/bin/osmeter run -i {inventory} --profile smoke")
    print(f"Log in:    ssh -F {config} {CLIENT.name}")
    print("Stop:      make lab-down")


def main() -> int:
    arguments = parser().parse_args()
    try:
        if arguments.action == "up":
            bring_up(arguments.snapshot)
        elif arguments.action == "save":
            bed.save(arguments.snapshot)
        else:
            bed.down()
            print("The bed is down.")
    except OsmeterError as error:
        print(f"lab: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
