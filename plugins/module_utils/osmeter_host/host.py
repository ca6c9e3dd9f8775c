"""All access to a host's files and programs, so that tests can put a folder in its place."""

from __future__ import annotations

import os
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
PATH = f"{os.environ.get('PATH', '')}:{_SYSTEM_PATH}".lstrip(":")
PLAIN_ENVIRONMENT = {"LC_ALL": "C", "DEBIAN_FRONTEND": "noninteractive", "NEEDRESTART_SUSPEND": "1"}
SELINUX_LABEL = "security.selinux"
NOT_FOUND, TIMED_OUT = 127, 124


class HostError(Exception):
    """Something could not be done on the host; the message says what and why."""


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str = ""
    errors: str = ""

    def reason(self) -> str:
        lines = (self.errors.strip() or self.output.strip()).splitlines()
        return " ".join(line.strip() for line in lines[-2:]) or f"exit status {self.status}"


@dataclass(frozen=True)
class Mount:
    device_number: str
    root: str
    point: str
    filesystem: str
    source: str
    options: list[str]


def parse_fields(text: str, separator: str) -> dict[str, str]:
    """Lines of `key SEPARATOR value`; the last value of a key holds."""
    pairs = (line.partition(separator) for line in text.splitlines())
    return {key.strip(): value.strip().strip("\"'") for key, found, value in pairs if found}


class Host:
    def __init__(self, root: str | Path = "/") -> None:
        self.root = Path(root)

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def exists(self, name: str) -> bool:
        return os.path.exists(self.path(name))

    def glob(self, pattern: str) -> list[str]:
        """Matching names, with cpu2 before cpu10."""
        names = [f"/{path.relative_to(self.root)}" for path in self.root.glob(pattern.lstrip("/"))]
        return sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))

    def read_bytes(self, name: str) -> bytes | None:
        try:
            return self.path(name).read_bytes()
        except OSError:
            return None

    def read(self, name: str) -> str | None:
        content = self.read_bytes(name)
        return None if content is None else content.decode(errors="replace").strip("\0 \t\n")

    def read_int(self, name: str) -> int | None:
        text = self.read(name) or ""
        return int(text) if re.fullmatch(r"-?\d+", text) else None

    def read_fields(self, name: str, separator: str) -> dict[str, str]:
        return parse_fields(self.read(name) or "", separator)

    def read_choice(self, name: str) -> str | None:
        """The one in brackets, where the kernel lists several."""
        return re.sub(r".*\[(.+)].*", r"\1", self.read(name) or "") or None

    def read_at(self, name: str, offset: int, size: int) -> bytes | None:
        with suppress(OSError), self.path(name).open("rb", buffering=0) as device:
            return os.pread(device.fileno(), size, offset)
        return None

    def write(self, name: str, value: str) -> None:
        """Set a kernel value. The kernel's refusal is an OSError."""
        descriptor = os.open(self.path(name), os.O_WRONLY | os.O_TRUNC)
        try:
            os.write(descriptor, f"{value}\n".encode())
        finally:
            os.close(descriptor)

    def replace(self, name: str, content: bytes, new_mode: int = 0o644) -> None:
        """Write a file so that a crash leaves the old content or the new, never a part."""
        target = Path(os.path.realpath(self.path(name)))
        mode = target.stat().st_mode & 0o7777 if target.exists() else new_mode
        draft = target.with_name(f".{target.name}.osmeter")
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if draft.stat().st_mode & 0o7777 != mode:  # an EFI partition has no modes to set
                draft.chmod(mode)
            with suppress(OSError):
                os.setxattr(draft, SELINUX_LABEL, os.getxattr(target, SELINUX_LABEL))
            draft.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(target)) from error
        finally:
            draft.unlink(missing_ok=True)
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def make_folder(self, name: str) -> None:
        """A folder that all may enter, whatever the umask."""
        self.path(name).mkdir(parents=True, exist_ok=True)
        self.path(name).chmod(0o755)

    def which(self, program: str) -> str | None:
        candidates = (self.path(f"{folder}/{program}") for folder in PATH.split(":") if folder)
        return next((str(path) for path in candidates if os.access(path, os.X_OK)), None)

    def attempt(self, *command: str, timeout_s: float = 300, stdin: str = "") -> Outcome:
        program = self.which(command[0])
        if program is None:
            return Outcome(NOT_FOUND, errors=f"{command[0]} is not installed")
        try:
            done = subprocess.run(
                [program, *command[1:]],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout_s,
                cwd=self.root,
                env={**os.environ, **PLAIN_ENVIRONMENT, "PATH": PATH},
            )
        except subprocess.TimeoutExpired:
            return Outcome(TIMED_OUT, errors=f"no answer in {timeout_s:g} s")
        except OSError as error:
            return Outcome(NOT_FOUND, errors=str(error))
        return Outcome(done.returncode, done.stdout, done.stderr)

    def run(self, *command: str, timeout_s: float = 300, harmless: str = "") -> str:
        """A failure raises, unless the program says `harmless`."""
        outcome = self.attempt(*command, timeout_s=timeout_s)
        if outcome.status != 0 and not (harmless and harmless in outcome.output + outcome.errors):
            raise HostError(f"`{' '.join(command)}` failed: {outcome.reason()}")
        return outcome.output

    def boot_id(self) -> str:
        return self.read("/proc/sys/kernel/random/boot_id") or ""

    def release(self) -> str:
        return self.read("/proc/sys/kernel/osrelease") or ""

    def kernel_arguments(self) -> list[str]:
        return (self.read("/proc/cmdline") or "").split()

    def mounts(self) -> list[Mount]:
        """From the kernel's table: a stat would hang on a mount whose server is gone."""
        mounts = []
        for line in (self.read("/proc/self/mountinfo") or "").splitlines():
            left, right = (
                [re.sub(r"\\([0-7]{3})", lambda m: chr(int(m[1], 8)), f) for f in side.split(" ")]
                for side in line.split(" - ", 1)
            )
            options = f"{left[5]},{right[2]}".split(",")
            mounts.append(Mount(left[2], left[3], left[4], right[0], right[1], options))
        return mounts

    def mount_at(self, point: str) -> Mount | None:
        return next((mount for mount in reversed(self.mounts()) if mount.point == point), None)
