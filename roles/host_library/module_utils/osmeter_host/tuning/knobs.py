"""The runtime knobs, in the order in which they are set. Restore goes the other way."""

from __future__ import annotations

from .daemons import Irqbalance, UpdateTimers
from .frequency import Governor, Turbo
from .idle import DeepIdleStates
from .interrupts import InterruptAffinity
from .knob import Knob
from .scheduling import NumaBalancing, Realtime, Smt

KNOBS: tuple[type[Knob], ...] = (
    UpdateTimers,
    Irqbalance,  # before the interrupts, which it would move back
    InterruptAffinity,
    Turbo,
    Governor,
    DeepIdleStates,
    NumaBalancing,
    Realtime,
    Smt,  # last, so that every CPU is online again when its values are put back
)
