"""The loads that several chains complete, over those of one chain in the same round."""

from collections.abc import Iterator

from osmeter.derive import declared
from osmeter.derive.bounds import check_bounds
from osmeter.derive.figure import Figure, combine
from osmeter.derive.measured import Measured


def _in_flight(one: Figure, several: Figure) -> Figure:
    chains = int(several.params["chains"])
    return combine(
        "memory.parallelism", several.params, [one, several], lambda a, b: chains * a / b
    )


def derive(measured: Measured) -> Iterator[Figure]:
    steps = {step.params["chains"]: step for step in declared.derive(measured)}
    for step in steps.values():
        check_bounds(step, measured)
        yield step
    if one := steps.pop(1, None):
        yield from (_in_flight(one, several) for several in steps.values())
