"""Evidence that a limit on processes was reached. Ansible then fails in ways that do not say so."""

import contextlib
import os
import re
from pathlib import Path

_REFUSED = re.compile(
    r"Cannot fork|can't start new thread"
    r"|(?:fork|pthread_create|Errno (?:11|35)\])[^.]*Resource temporarily unavailable"
)


def limit_blas_threads() -> None:
    """Or numpy starts one for each CPU as it loads, and raises SIGINT if one is refused."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def is_mentioned_in(text: str) -> bool:
    return bool(_REFUSED.search(text))


def refusals(root: Path = Path("/")) -> int:
    """How often this process's cgroups have refused a process or a thread so far."""
    total = 0
    with contextlib.suppress(OSError):
        groups = (root / "proc/self/cgroup").read_text()
        for controller, path in re.findall(r"^\d+:(pids|):/(.*)", groups, re.MULTILINE):
            # A kernel counts either where the process was, or where the limit is.
            for group in (Path(path), *Path(path).parents):
                folder = root / "sys/fs/cgroup" / controller / group
                with contextlib.suppress(OSError):
                    if group == Path(path) or (folder / "pids.max").read_text() != "max\n":
                        total += int((folder / "pids.events").read_text().split()[1])
    return total
