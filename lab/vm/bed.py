"""The pair of guests as one thing: started, saved and stopped together."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from lab.vm import access, base_image, qemu
from lab.vm.layout import GUESTS, INVENTORY, SERVER, Guest
from osmeter.errors import BadInput

FRESH = "fresh"
# These need the guest's own kernel. ufw is left as some providers ship it: all closed but SSH.
FIRST_BOOT = """
update-grub
apt-get update
ufw logging off
ufw allow 22/tcp
ufw --force enable
sync
"""

Result = TypeVar("Result")


def on_both(action: Callable[[Guest], Result]) -> dict[Guest, Result]:
    with ThreadPoolExecutor() as pool:
        return dict(zip(GUESTS, pool.map(action, GUESTS), strict=True))


@contextmanager
def step(description: str) -> Iterator[None]:
    print(f"{description} ...", end=" ", flush=True)
    started = time.monotonic()
    try:
        yield
    finally:
        print(f"{time.monotonic() - started:.0f} s", flush=True)


def is_up() -> bool:
    return all(map(qemu.is_running, GUESTS))


def has_snapshot(name: str) -> bool:
    return all(name in qemu.snapshots(guest) for guest in GUESTS)


def up(snapshot: str = FRESH) -> None:
    """Starts both guests as they were at the snapshot, and drops whatever was running."""
    if snapshot != FRESH and not has_snapshot(snapshot):
        raise BadInput(f"The bed has no snapshot named {snapshot}.")
    down()
    try:
        if not base_image.is_current():
            _forget_snapshots()
            with step("Building the Debian image (once; about 3 minutes)"):
                base_image.build()
        if has_snapshot(snapshot):
            with step(f"Starting both guests from the snapshot '{snapshot}'"):
                _start(snapshot)
                # A guest's clock stood still while it was saved.
                on_both(lambda guest: access.shell(guest, f"date -s @{time.time():.0f}"))
        else:
            with step("Booting both guests (once; about 2 minutes)"):
                _first_boot()
    except BaseException:
        down()
        raise


def save(snapshot: str) -> None:
    """Both stand still meanwhile, so that their connections to each other stay in step."""
    for command in ("stop", f"savevm {snapshot}", "cont"):
        for guest in GUESTS:
            qemu.monitor(guest, command)


def pace_link(interval_ms: int) -> None:
    """Until the next `up`, the server's packets leave only at this beat.

    A request and its reply then take one interval, however unevenly the emulators run.
    """
    options = f"id=pace,netdev=link,queue=rx,interval={interval_ms * 1000}"
    qemu.monitor(SERVER, f"object_add filter-buffer,{options}")


def down() -> None:
    on_both(qemu.stop)
    # Its ports are free for any other program to take from now on.
    INVENTORY.unlink(missing_ok=True)


def _forget_snapshots() -> None:
    for guest in GUESTS:
        guest.file("system.qcow2").unlink(missing_ok=True)


def _start(snapshot: str | None) -> None:
    ports = access.free_ports()
    access.write_ssh_config(ports)
    for guest, port in ports.items():
        qemu.start(guest, port, snapshot)
    on_both(access.wait_until_booted)
    access.write_inventory(ports)


def _first_boot() -> None:
    on_both(qemu.make_disks)
    _start(snapshot=None)
    on_both(lambda guest: access.shell(guest, FIRST_BOOT))
    save(FRESH)
