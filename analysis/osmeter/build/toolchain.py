"""bench-src/toolchain.json: the one statement of the compiler and its flags, for Nix and make."""

from pathlib import Path

import msgspec

from osmeter.errors import BadInput, unknown_choice

# What macOS, Debian and Docker call the same machines.
_ALIASES = {"amd64": "x86_64", "x86-64": "x86_64", "arm64": "aarch64"}


class Wheel(msgspec.Struct, frozen=True):
    platform: str
    sha256: str


class Toolchain(msgspec.Struct, frozen=True):
    ziglang: str
    wheels: dict[str, Wheel]  # by the Nix name of the machine that compiles
    targets: dict[str, str]  # by architecture
    zig_flags: list[str]
    flags: list[str]

    def architecture(self, name: str) -> str:
        """The name that `uname -m` has on Linux for the architecture called `name`."""
        architecture = _ALIASES.get(name.lower(), name.lower())
        if architecture not in self.targets:
            raise unknown_choice("architecture", name, self.targets)
        return architecture

    def pinned_flags(self, architecture: str) -> list[str]:
        return ["-target", self.targets[architecture], *self.zig_flags, *self.flags]


def read_toolchain(root: Path) -> Toolchain:
    path = root / "bench-src" / "toolchain.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Toolchain)
    except msgspec.DecodeError as error:
        raise BadInput(f"{path}: {error}. Correct the file, or restore it with git.") from error
