"""bench-src/toolchain.json: the one statement of the compiler and its flags, for Nix and make."""

from pathlib import Path

import msgspec

from osmeter.errors import BadInput, unknown_choice

# What macOS, Debian and Docker call the same machines.
_ALIASES = {"amd64": "x86_64", "x86-64": "x86_64", "arm64": "aarch64"}


class Wheel(msgspec.Struct, frozen=True):
    platform: str
    sha256: str


class System(msgspec.Struct, frozen=True):
    folders: list[str]  # of bench-src/platform/
    without: list[str]  # of the flags that all share
    flags: list[str]


def system_of(target: str) -> str:
    return target.rpartition("-")[0] or "linux"


class Toolchain(msgspec.Struct, frozen=True):
    ziglang: str
    wheels: dict[str, Wheel]  # by the Nix name of the machine that compiles
    targets: dict[str, str]  # Linux's by architecture alone, the others as SYSTEM-ARCHITECTURE
    zig_flags: list[str]
    flags: list[str]
    systems: dict[str, System] = {}

    def target(self, name: str) -> str:
        """Its key in `targets`, with the architecture as `uname -m` has it on Linux."""
        target = name.lower().removeprefix("linux-")
        for alias, architecture in _ALIASES.items():
            target = target.replace(alias, architecture)
        if target not in self.targets:
            raise unknown_choice("target", name, self.targets)
        return target

    def pinned_flags(self, target: str) -> list[str]:
        system = self.systems[system_of(target)]
        shared = [flag for flag in self.flags if flag not in system.without]
        return ["-target", self.targets[target], *self.zig_flags, *shared, *system.flags]


def read_toolchain(root: Path) -> Toolchain:
    path = root / "bench-src" / "toolchain.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Toolchain)
    except msgspec.DecodeError as error:
        raise BadInput(f"{path}: {error}. Correct the file, or restore it with git.") from error
