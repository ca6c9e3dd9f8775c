"""Replaces whatever identifies a machine or a person in a piece of text."""

import ipaddress
import re
from collections.abc import Iterable, Mapping

REDACTED = "redacted"

# Such a name tells nobody anything, and is also a word of the text round it.
_EVERYDAY = frozenset(
    [
        "admin",
        "alma",
        "and",
        "bench",
        "centos",
        "client",
        "cloud",
        "debian",
        "default",
        "dev",
        "fedora",
        "for",
        "guest",
        "home",
        "host",
        "lab",
        "linux",
        "local",
        "localhost",
        "machine",
        "main",
        "master",
        "node",
        "not",
        "osmeter",
        "peer",
        "remote",
        "rocky",
        "root",
        "runner",
        "server",
        "test",
        "the",
        "tmp",
        "ubuntu",
        "user",
        "worker",
    ]
)
_SHORTEST_DISTINCT = 3
_SHORTEST_FOUND_INSIDE_WORDS = 6
# Where an everyday word can only be a name.
_NAMING = (
    r"(?:^|(?<=\n)|(?<=; )){0}(?=: )",
    r"(?<=['\[]){0}(?=['\]])",
    r"(?:(?<=\b[Hh]ost )|(?<=\b[Uu]ser )|(?<=^Linux )){0}(?![\w-])",
    r"(?:(?<=\bon )|(?<=\bto )|(?<=\bfrom )|(?<=\bby )|(?<=\bwith )){0}(?=[.,:;)]|$| port\b| \()",
    r"(?<![\w-]){0}(?=:/|:\d)",
    r"(?<=\dZ-){0}(?![^\W_])",
)
_DOMAINS = "com|net|org|edu|gov|cloud|dev|lan|local|localdomain|internal|intranet|arpa|corp|example"
_PATTERNS = {
    "login": r"(?<![\w.-])[\w.-]{1,64}@\w[\w.-]{0,253}(?<!\.)",
    "home": r"(?:(?<=/home/)|(?<=/Users/)|(?<=/users/))[^/\s'\":,;]+|(?<![\w/])/root(?![\w-])",
    "device": r"(?<=/dev/disk/)by-[\w-]+/[^\s'\"]+|\b(?:enx|wlx)[0-9a-f]{12}\b",
    "uuid": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    "mac": r"(?<![\w:])[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}(?!\w|:\w)",
    "ipv6": r"(?<![\w:.])(?:[0-9a-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{1,4})(?!\w)",
    "ipv4": r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)",
    "domain": rf"(?<![\w.-])(?:(?:[a-z0-9-]{{1,63}}\.){{1,9}}(?:{_DOMAINS})"
    r"|(?:[a-z0-9-]{1,63}\.){2,9}[a-z]{2})(?![\w-]|\.\w)"
    r"|(?<=\bhost )[\w.-]{1,253}(?= port\b)|(?<=\bresolve hostname )[\w.-]{1,253}"
    r"|(?<=\bconnection to )[\w.-]{1,253}(?= closed\b)|(?<![\w./-])[\w.-]{1,253}(?=:/\w)",
}


class Scrubber:
    """Each name and address always gets the same stand-in, so a bundle stays consistent."""

    def __init__(self, aliases: Mapping[str, str], own_words: Iterable[str]) -> None:
        """`aliases` gives each known name its stand-in. `own_words` must never be changed."""
        self._aliases = {name.casefold(): alias for name, alias in aliases.items() if name}
        self._addresses: dict[str, str] = {}
        words = _EVERYDAY | {word.casefold() for word in own_words}
        longest_first = sorted(filter(None, aliases), key=len, reverse=True)
        names = "|".join(_where_found(name, words) for name in longest_first) or "(?!)"
        # Patterns come first, so that a name inside an address or a login goes with the whole.
        patterns = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
        self._names = re.compile(names, re.IGNORECASE)
        self._everything = re.compile(f"{patterns}|(?P<name>{names})", re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._everything.sub(self._stand_in, text)

    def version(self, text: str) -> str:
        """For text such as 5.15.153.1, which only looks like an address."""
        return self._names.sub(lambda found: self.name(found[0]), text)

    def name(self, name: str) -> str:
        """For a field that holds a name or an address and nothing else."""
        address = self._address(name)
        return self._aliases.get(name.casefold()) or address or (REDACTED if name else "")

    def _stand_in(self, found: re.Match[str]) -> str:
        text = found[0]
        if found.lastgroup in ("ipv4", "ipv6"):
            return self._address(text) or self.version(text)
        if found.lastgroup == "home":
            return f"/home/{REDACTED}" if text.startswith("/") else REDACTED
        return self._aliases.get(text.casefold(), REDACTED)

    def _address(self, text: str) -> str | None:
        try:
            address = ipaddress.ip_address(text.lower().removeprefix("::ffff:"))
        except ValueError:
            return None
        if address.is_loopback or address.is_unspecified:
            return text
        return self._addresses.setdefault(str(address), f"address-{len(self._addresses) + 1}")


def _where_found(name: str, words: frozenset[str]) -> str:
    literal, folded = re.escape(name), name.casefold()
    short_number = name.isdecimal() and len(name) < _SHORTEST_FOUND_INSIDE_WORDS
    if folded in words or len(name) < _SHORTEST_DISTINCT or short_number:
        return "|".join(place.format(f"(?-i:{literal})") for place in _NAMING)
    if name.isdecimal():
        return rf"(?<![\d.]){literal}(?!\.?\d)"
    if len(name) >= _SHORTEST_FOUND_INSIDE_WORDS and not any(folded in word for word in words):
        return literal
    return rf"(?<![^\W_]){literal}(?![^\W_])"
