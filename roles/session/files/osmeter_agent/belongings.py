"""What a run puts on a host, written down before it is made, so that anyone can clear it away."""

from __future__ import annotations

import base64
import contextlib
import fcntl
import hashlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from osmeter_agent import Refusal, processes

PROGRAM = "osmeter-bench"
REPLAYER = Path("/var/lib/osmeter/replay")
_RECORD = "session.json"
_PATIENCE_S = 60


def create(session: dict[str, Any]) -> int:
    """Makes the folders. The descriptor returned marks them as in use while it stays open."""
    folder = Path(session["folder"])
    private = [Path(path) for path in session["private_dirs"]]
    wanted = [folder, Path(session["data_parent"], "-")] if private else [folder]
    parents = {str(p) for path in wanted for p in path.parents if not p.exists()}
    parents.update(recorded(session).get("parents", []))  # from before a reboot
    session["parents"] = sorted(parents, reverse=True)
    os.umask(0o022)
    _make_private(folder, 0o700, parents=True)
    in_use = os.open(folder, os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    _write(folder / _RECORD, json.dumps(session).encode())
    for path in private:
        # NFS clients read as nobody. A missing osmeter_remote_dir is a missing mount: not made.
        _make_private(path, 0o755, parents=path.parent == Path(session["data_parent"]))
    return in_use


def recorded(session: dict[str, Any]) -> dict[str, Any]:
    """The session as it was written down, which adds the parent folders that were made for it."""
    try:
        return dict(json.loads(Path(session["folder"], _RECORD).read_text()))
    except (OSError, ValueError):
        return session


def _make_private(path: Path, mode: int, parents: bool) -> None:
    path.mkdir(mode, parents=parents, exist_ok=True)
    if path.is_symlink():
        raise Refusal(f"{path} is a link that osmeter did not make. Remove it.")


def _write(path: Path, content: bytes) -> None:
    try:
        with path.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def install(folder: str, binary: dict[str, str]) -> None:
    path = Path(folder, PROGRAM)
    _write(path, base64.b64decode(binary["base64"]))
    path.chmod(0o700)
    found = hashlib.sha256(path.read_bytes()).hexdigest()
    if found != binary["sha256"]:
        raise Refusal(
            f"The benchmark arrived with sha256 {found}, but was built as {binary['sha256']}. "
            "Run again; if it recurs, suspect the host's disk or memory."
        )
    if not os.access(path, os.X_OK):
        raise Refusal(f"Programs may not run from {folder}. Remount it without noexec.")


def clear(session: dict[str, Any]) -> list[str]:
    """Stops the run's processes and removes its folders. Returns what would not go."""
    left = [f"process {pid}" for pid in processes.stop_marked(session["folder"])]
    left += [path for path in session["private_dirs"] if not _remove(path)]
    if not left and _remove(session["folder"]):  # else the record stays, for the next attempt
        for parent in session.get("parents", []):
            with contextlib.suppress(OSError):
                os.rmdir(parent)
    return left


def _remove(path: str) -> bool:
    """In another process, since a dead mount can block it for ever."""
    return Path(path).name.startswith("osmeter-") and _succeeds(["rm", "-rf", "--", path])


def _succeeds(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    try:
        return child.wait(_PATIENCE_S) == 0
    except subprocess.TimeoutExpired:
        child.kill()
        return False


def abandon(session: dict[str, Any]) -> None:
    """Undoes a run that will not come back, as far as that needs no reboot."""
    processes.stop_marked(session["folder"])
    if session["provisioned"] and os.geteuid() == 0 and REPLAYER.exists():
        keep = ["--keep-tuned"] if session["keep_tuned"] else []
        _succeeds([str(REPLAYER), *keep])
    clear(session)


def sweep(session: dict[str, Any]) -> None:
    """Abandons the runs whose watchdogs were lost, as in a reboot."""
    for record in Path(session["folder"]).parent.glob(f"osmeter-*/{_RECORD}"):
        with contextlib.suppress(OSError, ValueError), contextlib.ExitStack() as stack:
            folder = os.open(record.parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            other = json.loads(record.read_text())
            is_own = os.fstat(folder).st_uid == os.geteuid()  # a stranger's record is not obeyed
            if is_own and other["holder"]["run_id"] != session["holder"]["run_id"]:
                abandon(other)
