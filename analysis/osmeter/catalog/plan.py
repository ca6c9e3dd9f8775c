"""Expands the specs into series, and a run into the flat plans that the binary reads."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest
from osmeter.catalog.discovery import experiment_module, specs
from osmeter.catalog.spec import PROFILES
from osmeter.errors import unknown_choice
from osmeter.params import Param, Params, format_params
from osmeter.units import parse_size

# A deadline is there to end a hang, so it leaves room for a spinning disk or an emulator.
_DEADLINE_FLOOR_S = 120
_DEADLINE_FACTOR = 20


@dataclass(frozen=True)
class ExperimentPass:
    """One pass of one experiment on one host: what is run, fetched and marked done together."""

    experiment: str
    pass_number: int
    seconds: float
    deadline_s: int
    needs: tuple[str, ...]
    file_name: str
    plan_text: str


def check_profile(name: str) -> str:
    if name not in PROFILES:
        raise unknown_choice("profile", name, PROFILES)
    return name


def select_experiments(only: list[str]) -> list[str]:
    """The named experiments in running order, or all of them if none is named."""
    for name in only:
        if name not in specs():
            raise unknown_choice("experiment", name, specs())
    return [name for name in specs() if not only or name in only]


def sweep(first: int, last: int, per_doubling: int) -> list[int]:
    """Sizes evenly spaced on a log scale, each a whole number of eighths of a power of two."""
    steps = math.floor(math.log2(last / first) * per_doubling + 1e-9)
    sizes = (first * 2 ** (step / per_doubling) for step in range(steps + 1))
    grains = ((size, max(1, 2 ** (math.floor(math.log2(size)) - 3))) for size in sizes)
    return sorted({round(size / grain) * grain for size, grain in grains})


def _scalar(value: Param) -> Param:
    size = parse_size(value) if isinstance(value, str) else None
    return value if size is None else size


def _alternatives(value: Any) -> list[Param]:
    if isinstance(value, list):
        return [each for item in value for each in _alternatives(item)]
    if isinstance(value, dict):
        first, last = int(_scalar(value["from"])), int(_scalar(value["to"]))
        return [*sweep(first, last, value.get("per_doubling", 1))]
    return [_scalar(value)]


def spec_series(experiment: str, profile: str) -> list[Params]:
    return [
        dict(zip(group, values, strict=True))
        for group in specs()[experiment].profiles[profile].series
        for values in itertools.product(*map(_alternatives, group.values()))
    ]


def fit_series(experiment: str, profile: str, machine: Machine) -> list[Params]:
    """The spec's series. An experiment's `plan.fit(series, machine)` may adapt them to the host."""
    series = spec_series(experiment, profile)
    module = experiment_module(experiment, "plan")
    if module is not None:
        series = module.fit(series, machine)
    return list({format_params(params): params for params in series}.values())


def raw_file_name(experiment: str, pass_number: int) -> str:
    return f"{experiment}.pass{pass_number}.jsonl"


def plan_text(settings: Params, series: list[Params]) -> str:
    lines = ["osmeter-plan 1", *(f"set {key}={value}" for key, value in settings.items())]
    lines += ["series " + " ".join(f"{k}={v}" for k, v in params.items()) for params in series]
    return "\n".join(lines) + "\n"


def deadline_for(expected_s: float, series: list[Params]) -> int:
    longest_s = max((int(params.get("limit_s", 0)) for params in series), default=0)
    return round(_DEADLINE_FLOOR_S + max(_DEADLINE_FACTOR * expected_s, longest_s))


def experiment_passes(manifest: Manifest, host: str) -> list[ExperimentPass]:
    """A client's passes in running order: the whole suite, once for each pass."""
    passes = manifest.parameters.rounds_per_pass
    result = []
    for number, rounds in enumerate(passes, 1):
        for experiment in manifest.parameters.experiments:
            spec = specs()[experiment]
            total_s = spec.profiles[manifest.profile].seconds
            series = manifest.parameters.series[host][experiment]
            deadline_s = deadline_for(total_s / len(passes), series)
            settings: Params = {
                "experiment": experiment,
                "pass": number,
                "first_round": sum(passes[: number - 1]) + 1,
                "rounds": rounds,
                "seed": manifest.seed,
                "deadline_s": deadline_s,
            }
            one_pass = ExperimentPass(
                experiment=experiment,
                pass_number=number,
                seconds=total_s * rounds / sum(passes),
                deadline_s=deadline_s,
                needs=tuple(spec.needs),
                file_name=raw_file_name(experiment, number),
                plan_text=plan_text(settings, series),
            )
            result.append(one_pass)
    return result
