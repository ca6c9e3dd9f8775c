"""Chooses how to build the benchmark, builds it unless that is done, and records the choice."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from osmeter.build import flake
from osmeter.build.compilers import describe_system_compiler, linux_architecture, run_compiler
from osmeter.build.provenance import read_lock_revision, read_source
from osmeter.build.sources import benchmark_sources, compiled_files
from osmeter.build.toolchain import Toolchain, read_toolchain, system_of
from osmeter.build.zig import ensure_zig, zig_environment
from osmeter.errors import BadInput, unknown_choice
from osmeter.locations import cache_dir, project_root

BUILDERS = ("auto", "nix", "make")
KEPT_BINARIES = 100


class BuildRecord(Struct, kw_only=True):
    path: Path
    architecture: str
    sha256: str
    compiler: str
    flags: list[str]
    toolchain: Literal["pinned", "system"]
    built_by: Literal["nix", "make"]
    lock_revision: str | None
    source_commit: str | None
    source_dirty: bool | None
    description: str  # for people: what built it, and why not Nix
    system: str = "linux"


class _Recipe(NamedTuple):
    """All that decides the bytes, apart from the sources."""

    built_by: Literal["nix", "make"]
    toolchain: Literal["pinned", "system"]
    compiler: str
    flags: list[str]


class _Built(NamedTuple):
    recipe: _Recipe
    program: bytes
    remark: str = ""


def build_binary(
    architecture: str,
    out_dir: Path | None = None,
    *,
    builder: str | None = None,
    name: str | None = None,
    root: Path | None = None,
    extra_source: Path | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> BuildRecord:
    """Builds for one architecture of Linux, as `uname -m` names it, or for SYSTEM-ARCHITECTURE.

    The binary is left in the user's cache, and copied to `out_dir` if there is one, as `name` or
    osmeter-bench-ARCHITECTURE. `builder` defaults to OSMETER_BUILDER, then to `auto`: Nix where
    it works. `announce` hears of each slow step before it starts. `extra_source` is one more C
    file, and only make can add that.
    """
    root = root or project_root()
    toolchain = read_toolchain(root)
    job = _Job(root, toolchain, toolchain.target(architecture), announce, extra_source)
    built = job.build(
        "make" if extra_source else builder or os.environ.get("OSMETER_BUILDER") or "auto"
    )
    path = job.cached_path(built.recipe)
    if out_dir:
        path = out_dir.absolute() / (name or f"osmeter-bench-{job.target}")
        _place(built.program, path)
    source = read_source(root)
    how = "Nix" if built.recipe.built_by == "nix" else "make"
    compiler = f"the {built.recipe.toolchain} compiler, {built.recipe.compiler}"
    return BuildRecord(
        path=path,
        system=system_of(job.target),
        architecture=job.target.rpartition("-")[2],
        sha256=hashlib.sha256(built.program).hexdigest(),
        **built.recipe._asdict(),
        lock_revision=read_lock_revision(root),
        source_commit=source.commit,
        source_dirty=source.dirty,
        description=f"built for {job.target} by {how} with {compiler}{built.remark}",
    )


@dataclass
class _Job:
    root: Path
    toolchain: Toolchain
    target: str
    announce: Callable[[str], None]
    extra_source: Path | None

    def files(self) -> list[str]:
        extra = [str(self.extra_source.absolute())] if self.extra_source else []
        return compiled_files(self.root, system_of(self.target)) + extra

    def build(self, builder: str) -> _Built:
        if builder not in BUILDERS:
            raise unknown_choice("builder", builder, BUILDERS)
        cc = os.environ.get("CC", "").strip() if system_of(self.target) == "linux" else ""
        if cc and builder == "nix":
            raise BadInput("Nix builds with the pinned compiler only. Unset CC, or choose make.")
        if cc:
            return self._with_system_compiler(cc)
        if builder == "make":
            return self._with_zig()
        if builder == "auto":
            return self._with_nix_where_it_works()
        if reason := flake.why_nix_is_unusable():
            raise BadInput(f"{reason}. Install a current Nix, or choose the builder make.")
        return self._with_nix()

    def cached_path(self, recipe: _Recipe) -> Path:
        digest = hashlib.sha256(repr((self.target, recipe)).encode())
        needs_specs = recipe.built_by == "nix" or system_of(self.target) != "linux"
        inputs = (flake.flake_inputs if needs_specs else benchmark_sources)(self.root)
        inputs |= {"extra": self.extra_source} if self.extra_source else {}
        for name, path in sorted(inputs.items()):
            digest.update(os.fsencode(name) + b"\0")
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return cache_dir() / "binaries" / f"osmeter-bench-{digest.hexdigest()[:24]}"

    def _with_nix_where_it_works(self) -> _Built:
        reason = flake.why_nix_is_unusable() or flake.recent_failure()
        if reason:
            return self._with_zig()._replace(remark=f" ({reason})")
        try:
            return self._with_nix()
        except flake.NixFailed as failure:
            reason = flake.last_error(str(failure))
        built = self._with_zig()  # raises if the fault is in the sources rather than in Nix
        flake.remember_failure(reason)
        return built._replace(remark=f" (Nix failed: {reason})")

    def _with_nix(self) -> _Built:
        built = self._once(
            self._pinned("nix"), lambda work: flake.build_flake(self.root, self.target, work)
        )
        flake.forget_failure()
        return built

    def _with_zig(self) -> _Built:
        recipe = self._pinned("make")

        def compile_in(work: Path) -> Path:
            command = [str(ensure_zig(self.toolchain, self.announce)), "cc", *recipe.flags]
            return run_compiler(
                command, self.root, work / "osmeter-bench", zig_environment(), self.files()
            )

        return self._once(recipe, compile_in)

    def _with_system_compiler(self, cc: str) -> _Built:
        command, version = describe_system_compiler(cc)
        recipe = _Recipe("make", "system", version, [*command[1:], *self.toolchain.flags])

        def compile_in(work: Path) -> Path:
            binary = run_compiler(
                [command[0], *recipe.flags], self.root, work / "osmeter-bench", files=self.files()
            )
            if linux_architecture(binary.read_bytes()) != self.target:
                raise BadInput(
                    f"CC is '{cc}', which does not build for {self.target} Linux. "
                    "Name a cross compiler, or unset CC: the pinned compiler builds for any host."
                )
            return binary

        return self._once(recipe, compile_in)

    def _pinned(self, built_by: Literal["nix", "make"]) -> _Recipe:
        flags = self.toolchain.pinned_flags(self.target)
        return _Recipe(built_by, "pinned", f"zig cc {self.toolchain.ziglang}", flags)

    def _once(self, recipe: _Recipe, build_in: Callable[[Path], Path]) -> _Built:
        cached = self.cached_path(recipe)
        if cached.exists():
            os.utime(cached)  # the least recently used go first
            return _Built(recipe, cached.read_bytes())
        self.announce(f"building for {self.target}; the first time takes about a minute")
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="work-", dir=cache_dir()) as work:
            program = build_in(Path(work)).read_bytes()
        if self.cached_path(recipe) != cached:  # a source was saved meanwhile
            return self._once(recipe, build_in)
        _place(program, cached)
        by_age = sorted(cached.parent.glob("osmeter-bench-*"), key=os.path.getmtime)
        for stale in by_age[:-KEPT_BINARIES]:
            stale.unlink(missing_ok=True)
        return _Built(recipe, program)


def _place(program: bytes, path: Path) -> None:
    """By renaming, so that it is never seen half written and a running copy is left alone."""
    if path.is_file() and os.access(path, os.X_OK) and path.read_bytes() == program:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        partial = Path(folder, path.name)
        partial.write_bytes(program)
        partial.chmod(0o755)
        partial.replace(path)
