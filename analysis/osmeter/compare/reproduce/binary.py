"""Whether your benchmark is the very one that a bundle ran, and how to get it if not."""

import re
from collections.abc import Mapping

from osmeter.bundle.manifest import Manifest

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_DIGITS_SHOWN = 12


def binary_verdict(
    theirs: Manifest, ours: Mapping[str, str], our_commit: str | None, our_toolchain: str | None
) -> str:
    """`ours` has the sha256 for each architecture."""
    shared = sorted(ours.keys() & theirs.binary_sha256.keys())
    if not theirs.binary_sha256:
        return "The bundle does not record its binary, so it cannot be matched."
    if not shared:
        one, other = (" and ".join(sorted(side)) for side in (theirs.binary_sha256, ours))
        return f"The binary is not identical: theirs is for {one}, and yours for {other}."
    differing = [name for name in shared if ours[name] != theirs.binary_sha256[name]]
    name = (differing or shared)[0]
    digest, their_digest = ours[name][:_DIGITS_SHOWN], theirs.binary_sha256[name][:_DIGITS_SHOWN]
    if not differing:
        return f"The binary is identical to theirs ({name}, sha256 {digest})."
    advice = _advice(theirs, our_commit, our_toolchain)
    return f"The binary is not identical ({name}: theirs {their_digest}, yours {digest}). {advice}"


def _advice(theirs: Manifest, our_commit: str | None, our_toolchain: str | None) -> str:
    # The advice is a command that the user may paste, so only a true commit id goes into it.
    commit = theirs.source_commit if _COMMIT.fullmatch(theirs.source_commit or "") else None
    steps = []
    if commit is None:
        steps.append("The bundle names no commit; ask for their sources.")
    elif commit != our_commit:
        steps.append(f"For their sources: git checkout {commit}")
    if theirs.source_dirty:
        steps.insert(0, "They had uncommitted changes, so their binary may match no commit.")
    if theirs.toolchain == "system":
        steps.insert(0, "They built with their own compiler, not the pinned one.")
    if our_toolchain == "system":
        steps.insert(0, "You build with your own compiler: unset CC.")
    return " ".join(steps) or "You are on their commit, so see `git status` for your own changes."
