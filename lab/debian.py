"""Debian in a folder, from this machine's mirror."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lab.programs import call

_LEFT_OUT = ("/usr/share/doc/*", "/usr/share/man/*", "/usr/share/locale/*")


def _configured_mirror() -> list[str]:
    """With this machine's rule on how old its index may be. Without one, mmdebstrap's default."""
    if shutil.which("apt-get") is None:
        return []
    found = call("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    rules = call("apt-config", "dump", "Acquire::Check-Valid-Until").splitlines()
    return [*found.split()[:1], *(f"--aptopt={rule}" for rule in rules)]


@contextmanager
def bootstrapped(suite: str, packages: Sequence[str], *options: str) -> Iterator[Path]:
    """A new root folder, which is deleted afterwards. `options` are mmdebstrap's."""
    # apt downloads as its own user, who may not be able to reach into the project's folder.
    scratch = Path(tempfile.mkdtemp(prefix="osmeter-lab-", dir="/var/tmp"))
    scratch.chmod(0o755)
    arguments = ["--mode=root", "--variant=apt", f"--include={','.join(packages)}", *options]
    arguments += ["--dpkgopt=force-unsafe-io", *(f"--dpkgopt=path-exclude={p}" for p in _LEFT_OUT)]
    try:
        call("mmdebstrap", *arguments, suite, scratch / "root", *_configured_mirror(), as_root=True)
        yield scratch / "root"
    finally:
        call("rm", "-rf", "--one-file-system", scratch, as_root=True)
