"""Finds the experiments, and the optional modules in each one's folder."""

import importlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

import msgspec
import yaml

from osmeter.catalog.spec import Headline, Metric, Spec
from osmeter.errors import BadInput
from osmeter.params import Params

_FOLDER = Path(__file__).resolve().parents[1] / "experiments"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
Schema = TypeVar("Schema")
_added: dict[str, Spec] = {}  # users' experiments, and those that have a user's series
_folders: dict[str, Path] = {}  # of the former, unless they are known only from a bundle


def load_yaml(path: Path, schema: type[Schema], **more: str) -> Schema:
    try:
        return msgspec.convert({**yaml.load(path.read_bytes(), Loader=_LOADER), **more}, schema)
    except (yaml.YAMLError, msgspec.ValidationError, TypeError) as error:
        raise BadInput(f"{path} is not a valid spec: {error}") from error


def load_spec(path: Path) -> Spec:
    return load_yaml(path, Spec, name=path.parent.name)


@cache
def _own_specs() -> dict[str, Spec]:
    return {spec.name: spec for spec in map(load_spec, _FOLDER.glob("*/spec.yml"))}


@cache
def specs() -> dict[str, Spec]:
    """Every experiment by name, in running order."""
    found = sorted((_own_specs() | _added).values(), key=lambda s: (s.position, s.name))
    return {spec.name: spec for spec in found}


def runnable() -> list[str]:
    """The experiments whose code is here."""
    return [name for name in specs() if name in _own_specs() or name in _folders]


def user_folders() -> Mapping[str, Path]:
    return _folders


def add_spec(spec: Spec, folder: Path | None = None) -> None:
    _added[spec.name] = spec
    _folders.update({spec.name: folder} if folder else {})
    specs.cache_clear()


@contextmanager
def specs_replaced(changed: Iterable[Spec] = ()) -> Iterator[None]:
    """Afterwards the catalog is as it was before."""
    global _added, _folders
    before = _added, _folders
    _added, _folders = _added | {spec.name: spec for spec in changed}, dict(_folders)
    specs.cache_clear()
    try:
        yield
    finally:
        _added, _folders = before
        specs.cache_clear()


def experiment_module(experiment: str, *names: str) -> ModuleType | None:
    """`experiments/EXPERIMENT/NAME.py`, for the first of the names that the experiment has."""
    folder = _FOLDER / experiment if experiment in _own_specs() else _folders.get(experiment)
    for name in names:
        if folder and (folder / f"{name}.py").is_file():
            return importlib.import_module(f"osmeter.experiments.{experiment}.{name}")
    return None


def spec_of(metric: str, params: Params) -> Spec | None:
    """The experiment that makes a row. Of two that share a metric, the nearer headline decides."""

    def nearness(spec: Spec) -> int:
        own = [h for h in spec.headline if h.metric == metric]
        rows = (h.params for h in own or spec.headline)
        shared = (len(r.items() & params.items()) + len(r.keys() & params.keys()) for r in rows)
        return max(shared, default=0)

    return max((s for s in specs().values() if metric in s.metrics), key=nearness, default=None)


def metric_of(metric: str, params: Params) -> Metric | None:
    spec = spec_of(metric, params)
    return spec.metric(metric, params) if spec else None


def headlines() -> list[Headline]:
    """The rows of the summary table, in order."""
    return [headline for spec in specs().values() for headline in spec.headline]


def headline_of(metric: str, params: Params) -> Headline | None:
    return next((h for h in headlines() if (h.metric, h.params) == (metric, params)), None)
