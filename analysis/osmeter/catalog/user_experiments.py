"""Users' own experiments: from a folder, to be run; or from a bundle, to be shown and compared."""

import contextlib
import importlib
import re
import traceback
from pathlib import Path

import msgspec
from msgspec.structs import replace

from osmeter.build.provenance import files_sha256
from osmeter.bundle.manifest import Manifest, UserExperiment
from osmeter.catalog.discovery import (
    add_spec,
    experiment_module,
    load_spec,
    runnable,
    specs,
    user_folders,
)
from osmeter.catalog.spec import Spec
from osmeter.catalog.spec_checks import NAME, check_rows, check_series
from osmeter.errors import BadInput

_MOST_EXPERIMENTS = 64
_MODULES = ("derive", "plan", "plot", "predict", "questions", "answers")
_HARNESS_KEYS = ("ms", "limit_s", "per_pass", "often", "visits")


def check_name(name: str) -> None:
    if not NAME.fullmatch(name) or name == "rounds":
        example = re.sub(r"^[^a-z]*|[^a-z0-9]+", "_", name.lower()).strip("_")[:28]
        raise BadInput(
            f"'{name}' cannot name an experiment. Use up to 32 lower-case letters, digits and _, "
            f"such as {example if example not in ('', name) else 'my_test'}."
        )
    if name in specs() and specs()[name].suite != "user":
        raise BadInput(f"osmeter has an experiment called {name}. Name yours my_{name}, say.")


def use_folder(path: Path) -> None:
    """Adds the experiment in that folder, or else those in its subfolders."""
    path = path.expanduser().resolve()
    folders = [path] if (path / "spec.yml").exists() else sorted(path.glob("[!.]*/"))
    folders = [folder for folder in folders if (folder / "spec.yml").exists()]
    if not folders:
        fault = "holds no experiment" if path.is_dir() else "is not a folder"
        raise BadInput(
            f"{path} {fault}. Name the folder that has a spec.yml, or the one above it. "
            "`osmeter new NAME` makes one."
        )
    if len(folders) > _MOST_EXPERIMENTS:
        raise BadInput(f"{path} has more than the limit of {_MOST_EXPERIMENTS} experiments.")
    for folder in folders:
        if user_folders().get(folder.name) != folder:
            _add_folder(folder)


def _add_folder(folder: Path) -> None:
    spec = replace(load_spec(folder / "spec.yml"), suite="user")
    has_derive, has_plan = ((folder / name).is_file() for name in ("derive.py", "plan.py"))
    try:
        check_name(spec.name)
        _check_metrics_are_new(spec)
        check_rows(spec, has_derive)
        check_series(spec, has_derive, has_plan)
        _check_c(spec, folder, has_plan)
    except BadInput as error:
        raise BadInput(f"{folder / 'spec.yml'}: {error}") from None
    add_spec(spec, folder)
    # Its modules then import one another as those of osmeter's own experiments do.
    importlib.import_module("osmeter.experiments").__path__.append(str(folder.parent))
    for name in _MODULES:
        try:
            experiment_module(spec.name, name)
        except Exception as error:
            lines = traceback.format_exception(error, limit=-1)
            raise BadInput(
                f"{folder / name}.py cannot be imported.\n{''.join(lines[1:])}"
            ) from None


def _check_metrics_are_new(spec: Spec) -> None:
    """Or its rows could pass for another experiment's."""
    for other in specs().values():
        if other.name != spec.name and (shared := other.metrics.keys() & spec.metrics.keys()):
            name = min(shared)
            raise BadInput(f"{name} is a metric of {other.name}. Call yours {spec.name}.{name}.")


def _check_c(spec: Spec, folder: Path, has_plan: bool) -> None:
    """The binary would refuse these too, but only once the hosts have been prepared."""
    code = "".join(path.read_text(errors="replace") for path in _code(folder, "c", "h"))
    if not re.search(rf"\bEXPERIMENT\(\s*{spec.name}\s*,", code):
        raise BadInput(
            f"No C file beside it has EXPERIMENT({spec.name}, ...), as its folder is named."
        )
    keys = [key for budget in spec.profiles.values() for group in budget.series for key in group]
    for key in [rule.key for rule in spec.settable] + keys * (not has_plan):
        if key not in _HARNESS_KEYS and not re.search(rf'[" ]{key}=', code):
            raise BadInput(
                f'The C file does not take {key}. Add "{key}=" to .options in EXPERIMENT().'
            )


def _code(folder: Path, *suffixes: str) -> list[Path]:
    paths = (path for suffix in suffixes for path in folder.glob(f"[!.]*.{suffix}"))
    return [path for path in paths if not path.name.startswith("test_")]


def code_sha256(name: str) -> str:
    """Of its spec, C and Python, but not of results or a series file that lie beside them."""
    folder = user_folders()[name]
    return files_sha256({p.name: p for p in [folder / "spec.yml", *_code(folder, "c", "h", "py")]})


def describe(experiments: list[str]) -> dict[str, UserExperiment]:
    """What a bundle records of those that are the user's."""
    return {
        name: UserExperiment(
            sha256=code_sha256(name),
            has_derive=experiment_module(name, "derive") is not None,
            spec=msgspec.to_builtins(
                replace(specs()[name], profiles={}, settable=[], elsewhere={})
            ),
        )
        for name in experiments
        if name in user_folders()
    }


def recorded_spec(name: str, recorded: UserExperiment) -> Spec | None:
    """None for one that this osmeter cannot use. Its rows are then shown by their bare names."""
    with contextlib.suppress(msgspec.ValidationError, BadInput):
        fixed = {"name": name, "suite": "user", "profiles": {}}
        spec = msgspec.convert(recorded.spec | fixed, Spec)
        check_name(name)
        _check_metrics_are_new(spec)
        check_rows(spec, recorded.has_derive)
        return spec
    return None


def adopt(manifest: Manifest) -> None:
    """Adds the specs that a bundle records. They are data: no code comes with them."""
    for name, recorded in list(manifest.user_experiments.items())[:_MOST_EXPERIMENTS]:
        if name not in runnable() and (spec := recorded_spec(name, recorded)):
            add_spec(spec)


def can_derive(manifest: Manifest, name: str) -> bool:
    """Whether the catalog has an experiment as the bundle had it. Call `adopt` first."""
    if name not in specs():
        return False
    if (recorded := manifest.user_experiments.get(name)) is None:
        return specs()[name].suite != "user"
    if name in user_folders():
        return code_sha256(name) == recorded.sha256
    return not recorded.has_derive and specs()[name] == recorded_spec(name, recorded)
