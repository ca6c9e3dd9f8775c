"""Makes a bundle of a kit's results."""

import tempfile
from datetime import datetime, timezone
from pathlib import Path

from msgspec.structs import replace

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters, timestamp
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.catalog.discovery import runnable
from osmeter.catalog.plan import raw_file_name
from osmeter.catalog.spec import PROFILES
from osmeter.derive.seal import seal
from osmeter.errors import BadInput, Finding
from osmeter.kit.machine import machine_of
from osmeter.kit.records import TARGETS, Results, read_results
from osmeter.report.html import write_html
from osmeter.run.opening import link_latest, new_folder

_MOST_PASSES, _MOST_ROUNDS, _LONGEST_NAME = 20, 100, 40


def _time(unix_s: int) -> str:
    return timestamp(datetime.fromtimestamp(unix_s, timezone.utc))


def _check_kit(path: Path, kit: Manifest) -> None:
    names, rounds = kit.parameters.experiments, kit.parameters.rounds_per_pass
    for what, given, known in (
        ("target", [str(kit.kit)], TARGETS),
        ("profile", [kit.profile], PROFILES),
        ("experiment", names, runnable()),
    ):
        if unknown := [name for name in given if name not in known]:
            raise BadInput(
                f"{path} names the {what} '{unknown[0][:_LONGEST_NAME]}', which this osmeter does "
                "not have. Import it with the osmeter that built the kit, or a later one."
            )
    if not (
        names and 0 < len(rounds) <= _MOST_PASSES and all(0 < n <= _MOST_ROUNDS for n in rounds)
    ):
        raise BadInput(f"{path} is damaged: no kit has such a plan. Copy it again.")


def _manifest(results: Results, machine: Machine, label: str | None) -> Manifest:
    kit, start = results.manifest, results.start
    names = list(dict.fromkeys(kit.parameters.experiments))
    series = {name: results.series[name] for name in names if name in results.series}
    return replace(
        kit,
        format=FORMAT,
        binary_sha256={str(machine.architecture): start.sha256} if start.sha256 else {},
        label=label,
        seed=start.seed,
        parameters=Parameters(
            experiments=names,
            rounds_per_pass=kit.parameters.rounds_per_pass,
            series={machine.host: series},
        ),
        ab=None,
        user_experiments={},
        clients={machine.host: None},
        tool_versions={},
        started=_time(start.unix_s),
    )


def write_bundle(path: Path, folder: Path, label: str | None = None) -> Manifest:
    """Into that empty folder, sealed but without its report."""
    results = read_results(path)
    _check_kit(path, results.manifest)
    machine, problems = machine_of(results)
    manifest = _manifest(results, machine, label)
    write_manifest(folder, manifest)
    write_machine(folder, machine)
    passes = range(1, len(manifest.parameters.rounds_per_pass) + 1)
    planned = {raw_file_name(name, n) for name in manifest.parameters.experiments for n in passes}
    raw_files = {name: content for name, content in results.raw_files.items() if name in planned}
    raw_dir = folder / "raw" / host_folder_name(machine.host)
    raw_dir.mkdir(parents=True)
    for name, content in (results.outputs | raw_files).items():
        (raw_dir / name).write_bytes(content)
    finished = _time(results.finished_unix_s or results.start.unix_s)
    return seal(folder, [*results.problems, *problems], finished)


def import_results(path: Path, results_dir: Path, label: str | None = None) -> Path:
    """The bundle appears whole, or not at all."""
    if results_dir.exists() and not results_dir.is_dir():
        raise BadInput(f"--out {results_dir} is a file. Name the folder of the bundles.")
    results_dir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".import-", dir=results_dir) as scratch:
        draft = Path(scratch, "bundle")
        try:
            manifest = write_bundle(path, draft, label)
            write_html(Bundle(draft), draft / "report")
        except (LookupError, ValueError, ArithmeticError, TypeError, Finding) as error:
            raise BadInput(
                f"{path} holds what no kit writes ({type(error).__name__}: {str(error)[:200]}). "
                "Copy it again, or run the kit again."
            ) from error
        folder = new_folder(results_dir, manifest.started, next(iter(manifest.clients)))
        draft.replace(folder)
    link_latest(folder, print)
    return folder
