"""Keeps of a text only what is known to be harmless: osmeter's own words, and numbers."""

import ipaddress
import re
from collections.abc import Mapping

from osmeter.bundle.allowlist import WORD, Allowlist

REDACTED = "redacted"

_NUMBER = re.compile(
    r"\d+(?:\.\d+)?(?:e[+-]?\d+)?(?:[mun]?s|[kKMGT]i?B?)?|\d+-\d+|\d+\.\d+(?:/\d+\.\d+)+", re.ASCII
)
_SHORTEST_NUMERIC_NAME = 5
_IMPERSONAL = re.compile(
    r"L\d|\d{4}-\d\d-\d\dT[\d:]{8}Z|(?:host|machine|address)-\d+"
    # The kernel's names for disks and interfaces, but not those made of a MAC address.
    r"|(?:sd|vd|xvd)[a-z]|(?:nvme|md|loop|mmcblk|eth|bond|ib|en[oPps])\d+(?:[a-z]{1,2}\d+){0,4}"
)
# A kernel that someone built has a suffix of their choice, and so has its perf.
_VERSION_WORD = re.compile(
    r"[a-z]|rc|rt|el|fc|deb|bpo|uek|amzn|amd|arm|aarch|generic|lowlatency|cloud|aws|azure|gcp|gke"
    r"|oracle|kvm|pve|lts|arch|default|nvidia|raspi|microsoft|standard|wsl|linuxkit|busybox|unknown"
    r"|fio|iperf|zig|cc|gcc|clang|version|debian|ubuntu|red|hat|apple",
    re.IGNORECASE,
)


def version(text: str) -> str:
    return re.sub(
        r"[^\d\s()._+~-]+", lambda w: w[0] if _VERSION_WORD.fullmatch(w[0]) else REDACTED, text
    )


class Scrubber:
    """Each host and address always gets the same placeholder, so a bundle stays consistent."""

    def __init__(self, words: Allowlist, aliases: Mapping[str, str]) -> None:
        """`aliases` gives known names their placeholders. No name has to be known to be removed."""
        self._words, self._aliases = words, aliases
        self._addresses: dict[str, str] = {}

    def value(self, text: str) -> str:
        """For a field that nobody has declared harmless. It stays whole, or not at all."""
        if text in self._words.alone:
            return text
        if any(map(_NUMBER.fullmatch, WORD.findall(text))) or self.message(text) != text:
            return self._placeholder(text)
        return text

    def message(self, text: str) -> str:
        if text in self._words.alone:
            return text
        host, colon, rest = text.partition(": ")
        if colon and host in self._aliases:
            return f"{self._aliases[host]}: {self._scrub(rest)}"
        return self._scrub(text)

    def _scrub(self, text: str) -> str:
        parts = ["", "", *WORD.split(text), "", ""]  # the words are at the odd places
        path_at = None  # where a path was last seen in this clause; it may hold spaces
        scrubbed = list(parts)
        for at in range(3, len(parts) - 2, 2):
            word = parts[at]
            if re.search(r"[:;]\s|\n", parts[at - 1]):
                path_at = None
            follows_path = path_at == at - 2 and parts[at - 1] == " "
            if self._is_in_phrase(*parts[at - 2 : at + 3]):
                continue
            if not follows_path and self._is_harmless_alone(word, after=parts[at - 2]):
                continue
            scrubbed[at] = self._placeholder(word)
            if path_at and "/" in word:
                scrubbed[path_at:at] = [""] * (at - path_at)
            if "/" in word or follows_path:
                path_at = at
        return re.sub(rf"\b{REDACTED}(?: {REDACTED}\b)+", REDACTED, "".join(scrubbed))

    def _is_in_phrase(self, before: str, left: str, word: str, right: str, after: str) -> bool:
        pairs = self._words.pairs
        return (left == " " and (before, word) in pairs) or (
            right == " " and (word, after) in pairs
        )

    def _is_harmless_alone(self, word: str, after: str) -> bool:
        label, _, figure = word.partition(":")
        if figure.isdecimal():  # it fills its column, as in Max:12345678
            return self._is_harmless_alone(label, after)
        if _NUMBER.fullmatch(word):
            return word not in self._aliases or len(word) < _SHORTEST_NUMERIC_NAME
        if word in self._aliases and not _NUMBER.fullmatch(after):  # a unit is no name
            return False
        return word in self._words.alone or bool(_IMPERSONAL.fullmatch(word))

    def _placeholder(self, name: str) -> str:
        if name in self._aliases:
            return self._aliases[name]
        try:
            address = ipaddress.ip_address(name.removeprefix("ffff:"))
        except ValueError:
            return REDACTED
        if address.is_loopback or address.is_unspecified:
            return str(address)
        return self._addresses.setdefault(str(address), f"address-{len(self._addresses) + 1}")
