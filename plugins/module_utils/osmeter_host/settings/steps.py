"""Every step by its name, in the order in which the roles take them."""

from __future__ import annotations

from .cpu_frequency import DeepIdleStates, Governor, Turbo
from .firewall import Firewall
from .irq_affinity import InterruptAffinity, Irqbalance
from .nfs import NfsExport, NfsMount, NfsPackage
from .packages import Packages
from .quiet_system import NumaBalancing, Realtime, Smt, UpdateTimers
from .step import Step

KNOBS: tuple[type[Step], ...] = (
    *(Irqbalance, InterruptAffinity),  # irqbalance first, since it would move interrupts back
    *(Turbo, Governor, DeepIdleStates),
    *(UpdateTimers, NumaBalancing, Realtime),
    Smt,  # last, so that every CPU is online again when its values are put back
)
_ACCESS: tuple[type[Step], ...] = (Firewall, NfsPackage, NfsExport, NfsMount)
STEPS: dict[str, type[Step]] = {"packages": Packages, **{s.name: s for s in KNOBS + _ACCESS}}
