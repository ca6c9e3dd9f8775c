"""What a reader must know of a bundle that a kit measured."""

from collections.abc import Iterable

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest

_STAND_INS = {
    "wine": "This was Wine, not Windows: do not quote its figures as Windows's.",
    "rosetta": "The kit ran translated by Rosetta: build one for macos-aarch64 instead.",
}


def kit_remarks(manifest: Manifest, machines: Iterable[Machine]) -> list[str]:
    return [
        f"A kit for {manifest.kit} measured this machine untuned, under "
        f"{machine.os or machine.kernel_name}: it set no CPU aside, and fixed no clock. "
        f"{_STAND_INS.get(machine.virtualization or '', '')}".strip()
        for machine in machines
        if manifest.kit
    ]
