"""Checks a bundle: its sums, its schema, and that its tables follow from its raw data."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from osmeter.bundle.limits import FRESH_COPY
from osmeter.bundle.manifest import Manifest
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.rows import Keyed
from osmeter.bundle.sums import SUMS, check_sums
from osmeter.catalog.discovery import specs
from osmeter.catalog.user_experiments import adopt, can_derive
from osmeter.derive.analysis import ANALYSIS_VERSION, Analysis, analyse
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
    current = current_experiments(manifest)
    others = [name for name in manifest.parameters.experiments if name not in current]
    if manifest.analysis_version != ANALYSIS_VERSION:
        remarks.append(
            f"It was derived by another analysis (osmeter {manifest.version}), "
            "so its tables were not derived again. That is not damage."
        )
    elif others:
        _check_derivation(bundle, current)
        remarks += _why_not_derived(manifest, others)
        remarks += ["The other rows follow from the raw data."] if current else []
    else:
        _check_derivation(bundle, current)
        remarks.append("The tables follow from the raw data.")
    for name, own in manifest.user_experiments.items():
        remarks.append(f"{name} is a user's own experiment (sha256 {own.sha256[:12]}).")
    if not manifest.complete:
        remarks.append("The run is incomplete: " + "; ".join(manifest.problems))
    return remarks


def _why_not_derived(manifest: Manifest, others: list[str]) -> Iterator[str]:
    if changed := [name for name in others if name not in manifest.user_experiments]:
        yield (
            f"It was measured by another method for {', '.join(changed)} (osmeter "
            f"{manifest.version}), so those rows were not derived again. That is not damage."
        )
    if own := [name for name in others if name in manifest.user_experiments]:
        yield (
            f"The rows of {', '.join(own)} were not derived again: that takes the very code that "
            "made them, as --experiments DIR. That is not damage."
        )


def current_experiments(manifest: Manifest) -> list[str]:
    """Those that were measured as this osmeter measures them."""
    adopt(manifest)
    return [
        name
        for name in manifest.parameters.experiments
        if can_derive(manifest, name)
        and manifest.method_versions.get(name) == specs()[name].method_version
    ]


def derive_again(bundle: Bundle, only: list[str] | None = None) -> Analysis:
    """As `analyse`, for a bundle whose manifest may have been changed since it was written."""
    try:
        return analyse(bundle, only)
    except (LookupError, ValueError, TypeError, ArithmeticError) as error:
        # Bad raw data only fails its rows. This is left when even empty rows cannot be made.
        raise Finding(
            "The bundle is damaged: manifest.json has a series that its experiment does not "
            f"know ({type(error).__name__}: {error}). {FRESH_COPY}"
        ) from error


def _check_derivation(bundle: Bundle, experiments: list[str]) -> None:
    tables, problems, _ = derive_again(bundle, experiments)
    whole = experiments == bundle.manifest.parameters.experiments
    keys = {row.key for row in tables.summary}
    pairs: list[tuple[str, Sequence[Keyed], Sequence[Keyed]]] = [
        ("summary.csv", bundle.summary, tables.summary),
        ("rounds.csv", bundle.rounds, tables.rounds),
        ("checks.csv", bundle.checks, tables.checks),
    ]
    for name, stored, derived in pairs:
        _check_rows(name, [row for row in stored if whole or row.key in keys], derived)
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
