"""Root folders for the bed's hosts, so that they run other releases' programs than this machine."""

import time
from pathlib import Path

from lab.debian import bootstrapped
from lab.programs import call, install
from osmeter.catalog.tools import tools

FOLDER = Path(__file__).resolve().parents[2] / "build" / "lab" / "roots"
SUITES = ("bookworm", "trixie", "unstable")
_HOST = ("openssh-server", "sudo", "python3", "iproute2", "nftables", "procps", "mount")
_CONTROLLER = ("make", "git", "python3-venv", "ca-certificates")
_PACKAGES = (*_HOST, *(tool.apt for tool in tools().values()), *_CONTROLLER)
_STALE_AFTER_S = 7 * 86400  # a root is there to meet today's programs


def inside(root: Path, *shared: Path) -> list[str]:
    """The words that run a command in the root, given a private mount namespace."""
    return [str(Path(__file__).with_name("enter.sh")), str(root), *map(str, shared), "--"]


def debian_root(suite: str) -> Path:
    """Made on first use, in about a minute."""
    root, stamp = FOLDER / suite, FOLDER / f"{suite}.packages"
    wanted = " ".join(_PACKAGES)
    recent = stamp.exists() and time.time() - stamp.stat().st_mtime < _STALE_AFTER_S
    if not (recent and stamp.read_text() == wanted):
        install("roots")
        FOLDER.mkdir(parents=True, exist_ok=True)
        call("rm", "-rf", "--one-file-system", stamp, root)
        with bootstrapped(suite, _PACKAGES) as new:
            call("mv", new, root)
        stamp.write_text(wanted)
    return root
