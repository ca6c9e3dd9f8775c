"""Checks a bundle: its sums, its schema, and that its tables follow from its raw data."""

import math
from collections.abc import Sequence
from pathlib import Path

import msgspec

from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.rows import Keyed
from osmeter.bundle.sums import SUMS, check_sums
from osmeter.catalog.discovery import specs
from osmeter.derive.analysis import ANALYSIS_VERSION, analyse
from osmeter.errors import Finding

_RELATIVE_ERROR = 1e-6  # the tables hold nine digits, and maths libraries differ in the last bit


def verify(path: Path) -> list[str]:
    """Returns what was found to hold. Raises Finding for a damaged bundle."""
    with open_bundle(path) as bundle:
        return verify_bundle(bundle)


def verify_bundle(bundle: Bundle) -> list[str]:
    manifest = bundle.manifest
    if manifest.finished is None and not (bundle.folder / SUMS).exists():
        raise Finding(f"{bundle.folder} was never sealed. Finish it with `osmeter run --resume`.")
    remarks = [f"The sums of {check_sums(bundle.folder)} files match."]
    stored = bundle.summary, bundle.rounds, bundle.checks
    remarks.append(
        f"Format {manifest.format}: {len(bundle.machines)} machine(s), {len(stored[0])} rows."
    )
    if _derived_as_now(bundle):
        _check_derivation(bundle)
        remarks.append("The tables follow from the raw data.")
    else:
        remarks.append(
            f"It was derived by another analysis (osmeter {manifest.version}), "
            "so its tables were not derived again. That is not damage."
        )
    if not manifest.complete:
        remarks.append("The run is incomplete: " + "; ".join(manifest.problems))
    return remarks


def _derived_as_now(bundle: Bundle) -> bool:
    manifest = bundle.manifest
    return manifest.analysis_version == ANALYSIS_VERSION and all(
        name in specs() and manifest.method_versions.get(name) == specs()[name].method_version
        for name in manifest.parameters.experiments
    )


def _check_derivation(bundle: Bundle) -> None:
    tables, problems, _ = analyse(bundle)
    _check_rows("summary.csv", bundle.summary, tables.summary)
    _check_rows("rounds.csv", bundle.rounds, tables.rounds)
    _check_rows("checks.csv", bundle.checks, tables.checks)
    if problems and bundle.manifest.complete:
        raise Finding(f"The bundle is damaged: it is marked complete, but {problems[0]}.")


def _same(stored: object, derived: object) -> bool:
    if isinstance(stored, float) and isinstance(derived, float | int):
        return math.isclose(stored, derived, rel_tol=_RELATIVE_ERROR, abs_tol=1e-12)
    return stored == derived


def _check_rows(name: str, stored: Sequence[Keyed], derived: Sequence[Keyed]) -> None:
    fault = f"The bundle is damaged: {name} does not follow from the raw data"
    if len(stored) != len(derived):
        raise Finding(f"{fault}: it has {len(stored)} rows, not {len(derived)}.")
    for ours, theirs in zip(stored, derived, strict=True):
        for column, value in msgspec.structs.asdict(ours).items():
            # Notes are prose. Rewording one, or redacting a name in it, changes no result.
            if column != "note" and not _same(value, getattr(theirs, column)):
                found = f"{column} is {value}, not {getattr(theirs, column)}"
                raise Finding(f"{fault}: for {' '.join(ours.key)}, {found}.")
