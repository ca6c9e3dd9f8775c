"""Goes on with the latest run, if it would still be the same run."""

from pathlib import Path

from osmeter.bundle.machine import Machine
from osmeter.bundle.opening import read_manifest
from osmeter.bundle.sysctls import changed_sysctls
from osmeter.catalog.discovery import specs, user_folders
from osmeter.catalog.series_file import requests_for
from osmeter.derive.raw import Failed, UnusableOutput, read_raw_file
from osmeter.errors import BadInput
from osmeter.run.events import say
from osmeter.run.state import Run


def latest_bundle(results_dir: str | Path) -> Path | None:
    latest = Path(results_dir, "latest")
    return latest.resolve() if (latest / "manifest.json").exists() else None


def _refuse_changes(folder: Path | str, pairs: dict[str, tuple[object, object]]) -> None:
    changes = [
        f"{what} was {old}, and is now {new}" for what, (old, new) in pairs.items() if old != new
    ]
    if changes:
        raise BadInput(
            f"The run in {folder} cannot be resumed: {'; '.join(changes)}. Its figures would "
            "not belong together. Undo that change, or start a new run without --resume."
        )


def _pairs(clients: dict[str, str | None]) -> str:
    return ", ".join(f"{c} with {s}" if s else c for c, s in sorted(clients.items()))


def resume_latest(run: Run) -> bool:
    """Takes over its parameters. Returns whether it is complete already."""
    folder = latest_bundle(run.results_dir)
    if folder is None:
        raise BadInput(
            f"There is no run to resume in {run.results_dir}. Name the earlier run's results "
            "folder with --out, or start a new run without --resume."
        )
    manifest, options = read_manifest(folder), run.options
    if manifest.ab:
        raise BadInput(f"{folder} is from `osmeter ab`, which cannot be resumed. Start it anew.")
    if absent := [name for name in manifest.user_experiments if name not in user_folders()]:
        raise BadInput(f"The run in {folder} has {absent[0]}. Name its folder with --experiments.")
    requested = manifest.parameters.requested
    if (
        options.series
        and requests_for(manifest.parameters.experiments, options.series) != requested
    ):
        raise BadInput(f"The run in {folder} had other series. To resume it, leave out --series.")
    options.series = requested or None
    earlier = {
        "profile": manifest.profile,
        "only": manifest.parameters.experiments,
        "seed": manifest.seed,
        "label": manifest.label,
        "cache_limit": manifest.parameters.cache_limit_bytes,
        "budget": manifest.parameters.budget_s,
    }
    pairs: dict[str, tuple[object, object]] = {
        "the list of hosts": (_pairs(manifest.clients), _pairs(run.clients))
    }
    if options.suite:
        pairs["the list of experiments"] = (manifest.parameters.experiments, run.experiments)
    for field, value in earlier.items():
        if getattr(options, field) is not None:
            pairs[f"osmeter_{field}"] = (value, getattr(options, field))
        setattr(options, field, value)
    for name, version in manifest.method_versions.items():
        now = specs()[name].method_version if name in specs() else "gone"
        pairs[f"the method version of {name}"] = (version, now)
    _refuse_changes(folder, pairs)
    run.resumes, run.experiments = str(folder), manifest.parameters.experiments
    if manifest.complete:
        for host in run.hosts.values():
            host.variables.tune = False
    say(f"{folder} is complete already." if manifest.complete else f"Resuming {folder}.")
    return manifest.complete


def check_binaries(run: Run, folder: str) -> None:
    earlier = read_manifest(Path(folder)).binary_sha256
    _refuse_changes(
        folder,
        {
            f"the sha256 of the {architecture} binary": (earlier.get(architecture), build["sha256"])
            for architecture, build in run.builds.items()
        },
    )


def _properties(machine: Machine) -> dict[str, object]:
    return {
        "hostname": machine.hostname,
        "CPU": machine.cpu.model,
        "number of CPUs": machine.cpu.logical_cpus,
        "set of measuring CPUs": machine.measuring_cpus,
        "kernel": machine.kernel,
        "kernel command line": machine.kernel_cmdline,
        "data disk": (machine.disk.model, machine.disk.serial, machine.disk.filesystem),
        "data folder": machine.disk.data_dir,
        "test address": machine.link.address,
        "tuning": sorted(setting.name for setting in machine.tuning if setting.controlled),
    }


def check_machine(folder: Path, earlier: Machine, now: Machine) -> None:
    old, new = _properties(earlier), _properties(now)
    pairs = {f"the {trait}": (old[trait], new[trait]) for trait in old}
    pairs |= changed_sysctls(earlier, now)
    _refuse_changes(folder, {f"{what} of {now.host}": pair for what, pair in pairs.items()})


def is_finished(raw_file: Path) -> bool:
    """A pass in which a series failed is run again: the fault may be what ended the run."""
    try:
        return raw_file.exists() and not any(
            isinstance(record, Failed) for record in read_raw_file(raw_file).records
        )
    except UnusableOutput:
        return False
