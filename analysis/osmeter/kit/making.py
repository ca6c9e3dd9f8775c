"""Builds a kit."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from osmeter import __version__
from osmeter.build.compile import BuildRecord, build_binary
from osmeter.build.provenance import project_sha256
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.catalog.discovery import specs
from osmeter.catalog.spec import PROFILES
from osmeter.derive.analysis import ANALYSIS_VERSION
from osmeter.errors import BadInput, unknown_choice
from osmeter.kit.records import TARGETS
from osmeter.kit.source import kit_source
from osmeter.locations import project_root

_ALIASES = {"darwin": "macos", "amd64": "x86_64", "arm64": "aarch64"}


def check_target(name: str) -> str:
    target = "-".join(_ALIASES.get(part, part) for part in name.lower().split("-", 1))
    if target not in TARGETS:
        raise unknown_choice("target", name, TARGETS)
    return target


def _manifest(built: BuildRecord, target: str, profile: str, experiments: list[str]) -> Manifest:
    return Manifest(
        format=FORMAT,
        complete=False,
        version=__version__,
        analysis_version=ANALYSIS_VERSION,
        method_versions={name: specs()[name].method_version for name in experiments},
        source_commit=built.source_commit,
        source_dirty=built.source_dirty,
        source_sha256=project_sha256(project_root()),
        compiler=built.compiler,
        flags=built.flags,
        toolchain=built.toolchain,
        built_by=built.built_by,
        lock_revision=built.lock_revision,
        profile=profile,
        seed=0,
        parameters=Parameters(experiments=experiments, rounds_per_pass=PROFILES[profile]),
        kit=target,
        clients={},
        started="",
    )


def make_kit(
    target: str,
    profile: str,
    experiments: list[str],
    output: Path,
    announce: Callable[[str], None] = lambda _: None,
) -> BuildRecord:
    """The plan is compiled in, because bytes added to a Mac's program would break its signature."""
    linux_only = [name for name in experiments if specs()[name].suite != "course"]
    if linux_only and not target.startswith("linux"):
        raise BadInput(
            f"{linux_only[0]} is of the suite os, which runs on Linux alone. "
            f"For {target}, choose --suite course."
        )
    if output.exists() and not output.is_file():
        raise BadInput(f"-o {output} is not an ordinary file. Name the file to write.")
    # The plain benchmark tells how the kit is built, and leaves little to compile.
    plain = build_binary(target, builder="make", announce=announce)
    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        source = Path(scratch, "plan.c")
        source.write_text(kit_source(_manifest(plain, target, profile, experiments)))
        return build_binary(
            target, output.parent, builder="make", name=output.name, extra_source=source
        )
