"""The allowlist for redaction: the words that osmeter itself can have put into a bundle.

They are read from its source, so a new message needs no entry anywhere, and whatever was filled
into it is not among them.
"""

import ast
import errno
import itertools
import os
import re
import signal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from osmeter.locations import project_root

_LETTER = r"[^\s!-.:-@\[-^`{-~]"  # all but space and ASCII's punctuation, with "/" and "_"
# A path, an address, a login or a domain is one word.
WORD = re.compile(rf"({_LETTER}+(?:[.:@+-]+{_LETTER}+)*)")

_PACKAGES_THAT_WRITE = (
    "build",
    "bundle",
    "catalog",
    "derive",
    "experiments",
    "crosscheck_tools",
    "run",
)
# Not all that is there: a user's group_vars or an editor's compile_commands.json hold their paths.
_PROJECT_FILES = (
    "bench-src/**/[!.]*.[ch]",
    "bench-src/toolchain.json",
    "playbooks/[!.]*.yml",
    "plugins/**/[!.]*.py",
    "roles/*/tasks/[!.]*.yml",
    "playbooks/tasks/[!.]*.yml",
)
_C_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"(?:\s*"(?:[^"\\\n]|\\.)*")*')
_FILLED_IN = re.compile(r"%[-.*\d]*[lz]*[a-z]|\\[a-z]")

# What the system and earlier releases say, where it explains a row.
_QUOTED = """
I/O error; Input/output error; Out of memory; Quota exceeded; Disk quota exceeded; Address in use
Address not available; Operation timed out; Connection timed out; Host is unreachable; Bus error
Network unreachable; Stale file handle; Not supported; Segmentation fault; Killed; Terminated
ssh: connect to host; Could not resolve hostname; Name or service not known; publickey, password
Shared connection to; closed by remote host; Connection closed by; Timeout, server; not responding
Connection timed out during banner exchange; Host key verification failed; a password is required
access denied by server while mounting; mount.nfs; fork: retry; Cannot fork; start new thread
Linux
performance; powersave; schedutil; ondemand; conservative; userspace; cubic; bbr; reno; stream(s)
xfs; btrfs; f2fs; overlay; ramfs; vfat; exfat; ntfs3; fuseblk; fuse.sshfs; virtiofs
the core clock moved by; no one device; the curve ends within; the host went down
it cleaned up after hearing nothing
"""


@dataclass
class Allowlist:
    """A word counts beside the neighbour that it has in the source, or if it stands alone there."""

    pairs: set[tuple[str, str]] = field(default_factory=set)
    alone: set[str] = field(default_factory=set)

    def learn(self, texts: Iterable[str]) -> "Allowlist":
        """These words, and those of `texts`."""
        more = Allowlist(set(self.pairs), set(self.alone))
        for text in texts:
            parts = WORD.split(text)
            phrases: list[list[str]] = []
            for before, word in zip(parts[::2], parts[1::2], strict=False):
                if before != " " or not phrases:
                    phrases.append([])
                phrases[-1].append(word)
            more.alone.update(phrase[0] for phrase in phrases if len(phrase) == 1)
            more.pairs.update(pair for phrase in phrases for pair in itertools.pairwise(phrase))
        return more


@cache
def source_allowlist() -> Allowlist:
    package = Path(__file__).parents[1]
    patterns = ["[!.]*.py", *(f"{name}/**/[!.]*.*" for name in _PACKAGES_THAT_WRITE)]
    files = [path for pattern in patterns for path in package.glob(pattern)]
    files = [path for path in files if not path.name.startswith(("test_", "conftest"))]
    files += [path for pattern in _PROJECT_FILES for path in project_root().glob(pattern)]
    system = [*map(os.strerror, errno.errorcode), *(each.name for each in signal.Signals)]
    return Allowlist().learn([_QUOTED, *system, *(text for f in files for text in _strings(f))])


def _strings(path: Path) -> Iterator[str]:
    if path.suffix == ".py":
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                yield from [node.value] if isinstance(node.value, str) else []
    elif path.suffix in (".c", ".h", ".json"):
        for literal in _C_STRING.findall(path.read_text("utf-8")):
            yield _FILLED_IN.sub("\n", re.sub(r'"\s*"', "", literal))
    elif path.suffix == ".yml":
        yield from (line.partition("#")[0] for line in path.read_text("utf-8").splitlines())
