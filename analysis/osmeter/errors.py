"""Errors meant for the user. Each carries its exit status; the CLI prints it with no traceback."""

import difflib
from collections.abc import Iterable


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


def printable(text: str) -> str:
    """Text from a file may come from anyone, so it must not carry terminal control codes."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
