"""Verifies a bundle, says what it needs, runs it again and compares."""

from dataclasses import dataclass
from pathlib import Path

from osmeter.build.provenance import project_sha256
from osmeter.build.toolchain import read_toolchain
from osmeter.build.user_code import build_with
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.sums import check_sums
from osmeter.catalog.discovery import user_folders
from osmeter.catalog.user_experiments import describe
from osmeter.compare.comparison import Comparison, compare
from osmeter.compare.differences import Setup, setup_of
from osmeter.compare.reproduce.binary import Code, binary_verdict, kit_advice
from osmeter.compare.reproduce.requirements import describe_requirements
from osmeter.compare.reproduce.settings import RunSettings, settings_of
from osmeter.compare.sides import Side, bundle_side, name_of
from osmeter.derive.verify import verify_bundle
from osmeter.errors import printable
from osmeter.locations import project_root
from osmeter.run.launch import RunRequest
from osmeter.run.variables import read_variables


@dataclass(frozen=True)
class Original:
    """Read whole before the run, which moves `results/latest`."""

    side: Side
    setup: Setup
    settings: RunSettings


def read_original(path: Path, request: RunRequest, host: str | None) -> Original:
    """Raises Finding for a damaged bundle, and BadInput for one that cannot be run."""
    request.variables()  # which adds the user's own experiments to the catalog
    with open_bundle(path) as bundle:
        bundle.refuse_ab()
        if bundle.manifest.finished:
            check_sums(bundle.folder)  # first, so that damage is not taken for a bad parameter
        settings = settings_of(bundle.manifest, request.only, request.suite)
        verify_bundle(bundle)
        side = bundle_side(bundle, name_of(path), host)
        return Original(side, setup_of(bundle, side.host), settings)


def announce(original: Original, request: RunRequest) -> None:
    """Builds for their architecture now, so that a wrong commit costs no run."""
    side, manifest = original.side, original.setup.manifest
    _say(f"{side.title} is intact. It measured {side.host} at {manifest.started}.")
    for line in describe_requirements(original.settings, original.setup):
        _say(line)
    if manifest.kit:
        _say(kit_advice(manifest, original.settings.experiments))
        return
    targets = read_toolchain(project_root()).targets
    builder = read_variables(request.variables()).builder
    for architecture in (name for name in targets if name == original.setup.machine.architecture):
        own = describe(original.settings.experiments)
        folders = [user_folders()[name] for name in own]
        built = build_with(folders, architecture, builder=builder, announce=_say)
        code = Code(built.source_dirty, project_sha256(project_root()), own)
        ours = {architecture: built.sha256}
        _say(binary_verdict(manifest, ours, built.source_commit, built.toolchain, code))


def compare_with(original: Original, folder: Path, within: float | None = None) -> Comparison:
    bundle = Bundle(folder)
    ours, theirs = bundle.manifest, original.setup.manifest
    side = bundle_side(bundle, name_of(folder), prefer=original.side.host)
    code = Code(ours.source_dirty, ours.source_sha256, ours.user_experiments)
    _say("")
    _say(binary_verdict(theirs, ours.binary_sha256, ours.source_commit, ours.toolchain, code))
    series = ours.parameters.series.get(side.host, {})
    their_series = theirs.parameters.series.get(original.side.host, {})
    if refitted := [name for name in series if series[name] != their_series.get(name)]:
        _say(f"The series of {', '.join(refitted)} differ from theirs: each is sized for its host.")
    _say("")
    return compare(original.side, side, original.settings.experiments, within)


def _say(text: str) -> None:
    print(printable(text), flush=True)
