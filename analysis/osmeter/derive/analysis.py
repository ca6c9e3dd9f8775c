"""Derives a whole bundle's tables from its raw files, manifest and machine descriptions."""

from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import AB, Request, Side
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import host_folder_name
from osmeter.catalog.custom_series import series_digest
from osmeter.catalog.discovery import runnable, specs
from osmeter.catalog.plan import raw_file_name
from osmeter.catalog.user_experiments import adopt, can_derive
from osmeter.derive.ab_visits import Visits, add_side, proof, read_visits
from osmeter.derive.measured import Gap, Measured, Series
from osmeter.derive.raw import RawFile, UnusableOutput, read_raw_file
from osmeter.derive.tabulate import Tables
from osmeter.errors import Finding

ANALYSIS_VERSION = 3
"""Raise it whenever the same raw files would give other tables."""


class Analysis(NamedTuple):
    tables: Tables
    problems: list[str]  # why the run is not complete
    measuring_s: dict[str, float]


def analyse(
    bundle: Bundle, only: list[str] | None = None, hosts: list[str] | None = None
) -> Analysis:
    experiments = bundle.manifest.parameters.experiments if only is None else only
    analysis = Analysis(Tables(), [], dict.fromkeys(bundle.manifest.clients, 0.0))
    adopt(bundle.manifest)
    lacking = [
        name
        for name in experiments
        if name in bundle.manifest.user_experiments
        and not (name in runnable() or can_derive(bundle.manifest, name))
    ]
    analysis.problems.extend(
        f"{name}: its rows need its folder, as --experiments" for name in lacking
    )
    experiments = [name for name in experiments if name not in lacking]
    for host in hosts or bundle.manifest.clients:
        ab = bundle.manifest.ab
        add = partial(_add_sides, ab, read_visits(bundle, ab, host)) if ab else _add_experiment
        unfinished = [name for name in experiments if not add(analysis, bundle, host, name)]
        if unfinished:
            analysis.problems.append(f"{host}: not finished: {', '.join(unfinished)}")
    return analysis


def _read_raw_files(folder: Path, experiment: str, passes: int) -> tuple[list[RawFile], list[str]]:
    raw_files, faults = [], []
    for number in range(1, passes + 1):
        path = folder / raw_file_name(experiment, number)
        try:
            raw_files += [read_raw_file(path)] if path.exists() else []
        except UnusableOutput as error:
            faults.append(f"{path.name} cannot be used: {error}")
    return raw_files, faults


def _measured(bundle: Bundle, host: str, experiment: str) -> Measured:
    planned = bundle.manifest.parameters.series.get(host, {}).get(experiment, [])
    return Measured(
        spec=specs()[experiment],
        machine=bundle.machines.get(host) or Machine(host=host),
        server=bundle.machines.get(bundle.manifest.clients[host] or ""),
        series=[Series(params) for params in planned],
        series_digest=series_digest(
            bundle.manifest.parameters.requested.get(experiment, Request())
        ),
    )


def read_measured(bundle: Bundle, host: str, experiment: str) -> Measured | None:
    """None unless every pass of it is there."""
    folder = bundle.folder / "raw" / host_folder_name(host)
    passes = bundle.manifest.parameters.pass_count(host, experiment)
    raw_files, _ = _read_raw_files(folder, experiment, passes)
    measured = _measured(bundle, host, experiment)
    measured.add(raw_files, folder)
    return measured if len(raw_files) == passes else None


def _add_experiment(analysis: Analysis, bundle: Bundle, host: str, experiment: str) -> bool:
    """Returns whether every pass of it is there."""
    folder = bundle.folder / "raw" / host_folder_name(host)
    passes = bundle.manifest.parameters.pass_count(host, experiment)
    raw_files, faults = _read_raw_files(folder, experiment, passes)
    _add_rows(analysis, bundle, host, experiment, raw_files, faults)
    return len(raw_files) == passes


def _add_sides(
    ab: AB, visits: Visits, analysis: Analysis, bundle: Bundle, host: str, experiment: str
) -> bool:
    """Each side's rows, as any run's, but for their `side` and the proof of it."""
    check = proof(ab, visits.records, experiment)
    faults = visits.faults + [check.note] * (check.verdict == "fail")
    for side in get_args(Side):
        own = analysis._replace(tables=Tables())
        outputs = visits.outputs.get((experiment, side), [])
        _add_rows(own, bundle, host, experiment, outputs, list(faults))
        add_side(analysis.tables, own.tables, side, check)
    return (experiment, "A") in visits.outputs


def _add_rows(
    analysis: Analysis,
    bundle: Bundle,
    host: str,
    experiment: str,
    raw_files: list[RawFile],
    faults: list[str],
) -> None:
    folder = bundle.folder / "raw" / host_folder_name(host)
    measured = _measured(bundle, host, experiment)
    measured.add(raw_files, folder)
    analysis.measuring_s[host] += measured.seconds
    faults += [
        series.problem.reason
        for series in measured.ours()
        if series.problem and series.problem.status == "failed"
    ]
    try:
        analysis.tables.add(measured)
    except (LookupError, ValueError, ArithmeticError, OSError, Finding) as error:
        # Raw data that makes no sense costs only this experiment's rows.
        faults.append(f"its raw data cannot be analysed ({type(error).__name__}: {error})")
        empty = _measured(bundle, host, experiment)
        for series in empty.series:
            series.problem = Gap("failed", faults[-1])
        analysis.tables.add(empty)
    analysis.problems.extend(f"{host}: {experiment}: {fault}" for fault in dict.fromkeys(faults))
