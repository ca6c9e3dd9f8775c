"""Builds the binaries, and opens the bundle that the run measures into."""

import contextlib
import itertools
import secrets
from collections.abc import Callable
from pathlib import Path

import msgspec

from osmeter import __version__
from osmeter.build.provenance import project_sha256
from osmeter.build.user_code import build_with
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.bundle.opening import read_manifest
from osmeter.bundle.sums import SUMS
from osmeter.bundle.writing import host_folder_name, write_manifest
from osmeter.catalog.discovery import specs, user_folders
from osmeter.catalog.spec import PROFILES
from osmeter.catalog.user_experiments import describe
from osmeter.derive.analysis import ANALYSIS_VERSION
from osmeter.errors import BrokenRun
from osmeter.locations import project_root
from osmeter.run import resuming
from osmeter.run.events import Locking, Opened, say, send
from osmeter.run.state import REPORT, Run, View


def build(run: Run, view: View) -> None:
    if view.check_mode:
        return
    own = [folder for name, folder in user_folders().items() if name in run.experiments]
    for architecture in sorted({host.architecture for host in run.hosts.values()}):
        record = build_with(own, architecture, builder=run.options.builder, announce=_announce)
        _announce(record.description)
        run.builds[architecture] = msgspec.to_builtins(record, enc_hook=str)
    if run.resumes:
        resuming.check_binaries(run, run.resumes)
    send(Locking())


def _announce(text: str) -> None:
    say(f"Benchmark: {text}.")


def _unsealed_bundle(run: Run) -> str | None:
    """For `osmeter restore`: that of a run that was killed before its report was made."""
    folder = resuming.latest_bundle(run.results_dir)
    if folder is None or any(problem.status == BrokenRun.exit_status for problem in run.problems):
        return None
    finished = (folder / SUMS).exists() and (folder / REPORT).exists()
    return None if finished or read_manifest(folder).clients != run.clients else str(folder)


def open_bundle(run: Run, view: View) -> None:
    if view.check_mode:
        return
    if run.purpose == "restore":
        run.bundle = _unsealed_bundle(run)
    elif run.purpose == "run" and all(map(view.has_failed, run.clients)):
        for host in run.hosts.values():
            host.provision = False
    elif run.purpose == "run":
        run.bundle = run.resumes or str(_new_bundle(run))
        if run.resumes:
            record_edits(Path(run.resumes))
    if run.bundle:
        send(Opened(run.bundle))


def record_edits(folder: Path) -> list[str]:
    """Names the user's experiments that changed, as the code that derives an open bundle's rows."""
    manifest = read_manifest(folder)
    now = describe(list(manifest.user_experiments))
    edited = [name for name in now if now[name].sha256 != manifest.user_experiments[name].sha256]
    if edited and not manifest.complete:
        manifest.user_experiments |= now
        write_manifest(folder, manifest)
    return edited * (not manifest.complete)


def new_folder(results: Path, started: str, host: str) -> Path:
    results.mkdir(parents=True, exist_ok=True)
    name = f"{started.replace('-', '').replace(':', '')}-{host_folder_name(host)}"
    for folder in (results / (name if n == 1 else f"{name}-{n}") for n in itertools.count(1)):
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def link_latest(folder: Path, warn: Callable[[str], None] = say) -> None:
    link, latest = folder.with_name(f".latest-{secrets.token_hex(6)}"), folder.with_name("latest")
    try:
        link.symlink_to(folder.name)
        link.replace(latest)
    except OSError as error:  # a folder of that name, or a file system without links
        link.unlink(missing_ok=True)
        warn(f"Warning: {latest} cannot link to this run: {error.strerror}.")


def _new_bundle(run: Run) -> Path:
    folder = new_folder(Path(run.results_dir), run.holder.since, next(iter(run.clients)))
    write_manifest(folder, _manifest(run))
    link_latest(folder)
    return folder


def _manifest(run: Run) -> Manifest:
    built = next(iter(run.builds.values()))
    rounds = {name: specs()[name].profiles[run.profile].rounds for name in run.experiments}
    return Manifest(
        format=FORMAT,
        complete=False,
        version=__version__,
        analysis_version=ANALYSIS_VERSION,
        method_versions={name: specs()[name].method_version for name in run.experiments},
        source_commit=built["source_commit"],
        source_dirty=built["source_dirty"],
        source_sha256=project_sha256(project_root()),
        user_experiments=describe(run.experiments),
        binary_sha256={each["architecture"]: each["sha256"] for each in run.builds.values()},
        compiler=built["compiler"],
        flags=built["flags"],
        toolchain=built["toolchain"],
        built_by=built["built_by"],
        lock_revision=built["lock_revision"],
        label=run.options.label,
        profile=run.profile,
        seed=secrets.randbelow(2**31) if run.options.seed is None else run.options.seed,
        parameters=Parameters(
            experiments=run.experiments,
            rounds_per_pass=[] if run.ab else PROFILES[run.profile],
            cache_limit_bytes=run.options.cache_limit,
            budget_s=None if run.ab else run.options.budget,
            requested=run.options.series or {},
            rounds={name: count for name, count in rounds.items() if count and not run.ab},
        ),
        ab=run.ab,
        clients=run.clients,
        started=run.holder.since,
    )
