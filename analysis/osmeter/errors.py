"""Errors meant for the user. Each carries its exit status; the CLI prints it with no traceback."""

import difflib
import errno
from collections.abc import Iterable

PROCESS_LIMIT = "A limit on processes was reached: raise `ulimit -u`, or the cgroup's pids.max."
_ADVICE = {
    (errno.ENOSPC, errno.EDQUOT): "Make room there.",
    (errno.EACCES, errno.EPERM, errno.EROFS): "Check the path and its permissions.",
    (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST): "Check the path.",
    (errno.EAGAIN,): PROCESS_LIMIT,
    (errno.EMFILE,): "Raise `ulimit -n`.",
}


class OsmeterError(Exception):
    """The message names the cause and the fix."""

    exit_status = 3


class Finding(OsmeterError):
    """The command worked, and found something wrong, such as a damaged bundle."""

    exit_status = 1


class BadInput(OsmeterError):
    """A flag, variable or file that cannot be used."""

    exit_status = 2


class BrokenRun(OsmeterError):
    """A host was lost, or a build or an experiment failed."""

    exit_status = 3


class Unjudged(OsmeterError):
    """The measurements allow no verdict. That is neither fine nor a finding."""

    exit_status = 3


def unknown_choice(what: str, given: str, choices: Iterable[str]) -> BadInput:
    """The error for a name that is not one of `choices`."""
    valid = list(choices)
    close = difflib.get_close_matches(given.lower(), valid, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return BadInput(f"Unknown {what} '{given}'.{hint} Valid choices: {', '.join(valid)}.")


def explain_os_error(error: OSError) -> str:
    """With advice only where the error number calls for it."""
    place = f"{error.filename}: " if error.filename else ""
    advice = [text for numbers, text in _ADVICE.items() if error.errno in numbers]
    return " ".join([f"{place}{error.strerror or error}.", *advice])


def printable(text: str) -> str:
    """Text from a file may come from anyone, so it must not carry terminal control codes."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
