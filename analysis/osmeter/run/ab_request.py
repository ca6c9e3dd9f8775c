"""Reads `osmeter_ab`: a kind of change and its value, such as `sysctl vm.swappiness=0`."""

import posixpath
import re
import shlex
from typing import get_args

from osmeter.bundle.manifest import AB, ChangeKind
from osmeter.errors import BadInput, unknown_choice

LOOK_S = 3  # to fetch a block and judge it
_EXAMPLES = {
    "wrap": "'unshare -n'",
    "sysctl": "net.core.busy_poll=50",
    "sysfs": "/sys/kernel/mm/transparent_hugepage/enabled=never",
    "kernel-arg": "mitigations=off",
    "kernel": "6.12.48+deb13-amd64, as `uname -r` would print it",
}


def read_change(text: str) -> AB:
    word, _, value = text.strip().removeprefix("--").partition(" ")
    for kind in get_args(ChangeKind):
        if kind == word:
            ab = AB(kind=kind, value=value.strip())
            host_value(ab)
            return ab
    raise unknown_choice("kind of change", word, get_args(ChangeKind))


def host_value(ab: AB) -> str:
    """The value as the host takes it. Raises BadInput for one that no host could."""
    name, _, value = (part.strip() for part in ab.value.partition("="))
    if ab.kind == "sysctl":  # as sysctl(8) has it, where dots and slashes stand for each other
        dotted = re.match(r"[^/]*\.", name)
        path = (
            name.translate(str.maketrans("./", "/.")) if dotted else name.removeprefix("/proc/sys/")
        )
        name = f"/proc/sys/{path}"
    name = posixpath.normpath(posixpath.join("/sys", name))
    try:
        usable = {
            "nothing": not ab.value,
            "wrap": ab.kind == "wrap" and any(shlex.split(ab.value)[:1]),
            "sysctl": name.startswith("/proc/sys/") and value,
            "sysfs": name.startswith("/sys/") and value,
            "kernel-arg": ab.value,
            "kernel": re.fullmatch(r"\w[\w.+~-]*", ab.value),
        }[ab.kind]
    except ValueError as error:
        raise BadInput(f"`{ab.option}` cannot be read as a command: {error}.") from error
    if not usable or not ab.value.isprintable():
        example = f"--{ab.kind} {_EXAMPLES.get(ab.kind, '')}".strip()
        raise BadInput(f"`{ab.option}` cannot be used. Write it like {example}.")
    return f"{name}={value}" if ab.kind in ("sysctl", "sysfs") else ab.value
