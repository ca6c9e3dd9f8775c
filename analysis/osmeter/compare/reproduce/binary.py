"""Whether your benchmark is the very one that a bundle ran, and how to get it if not."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from osmeter.bundle.manifest import Manifest, UserExperiment
from osmeter.catalog.plan import select_experiments
from osmeter.catalog.spec import SUITES
from osmeter.kit.records import TARGETS

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_DIGITS_SHOWN = 12


class Code(NamedTuple):
    """What our binary was built from, besides the commit."""

    dirty: bool | None = None
    sha256: str | None = None
    user_experiments: Mapping[str, UserExperiment] = {}


_UNKNOWN = Code()


def binary_verdict(
    theirs: Manifest,
    ours: Mapping[str, str],
    our_commit: str | None,
    our_toolchain: str | None,
    code: Code = _UNKNOWN,
) -> str:
    """`ours` has the sha256 for each architecture."""
    shared = sorted(ours.keys() & theirs.binary_sha256.keys())
    if theirs.kit:
        return f"The binary is not identical: theirs was a kit for {theirs.kit}."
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
    advice = _advice(theirs, our_commit, our_toolchain, code)
    return f"The binary is not identical ({name}: theirs {their_digest}, yours {digest}). {advice}"


def kit_advice(theirs: Manifest, experiments: list[str]) -> str:
    """The profile and the experiments have been checked, so the command may be pasted."""
    suite = next((name for name in SUITES if select_experiments([], name) == experiments), None)
    which = f"--suite {suite}" if suite else f"--only {','.join(experiments)}"
    target = theirs.kit if theirs.kit in TARGETS else "TARGET"
    command = f"osmeter kit --for {target} --profile {theirs.profile} {which} -o FILE"
    digests = "".join(
        f" Theirs had sha256 {d[:_DIGITS_SHOWN]}." for d in theirs.binary_sha256.values()
    )
    return (
        "A kit measured it, on an untuned machine, and a run takes Linux hosts only. To measure as "
        f"they did, build this at their commit, and run it with --seed {theirs.seed}:\n"
        f"  {command}\n{digests.strip()}"
    ).strip()


def _advice(theirs: Manifest, our_commit: str | None, toolchain: str | None, code: Code) -> str:
    steps = []
    if toolchain == "system":
        steps.append("You build with your own compiler: unset CC.")
    if theirs.toolchain == "system":
        steps.append("They built with their own compiler, not the pinned one.")
    if _sums(theirs.user_experiments) != _sums(code.user_experiments):
        steps.append("The users' own experiments in it are not the same on both sides.")
    if code.sha256 is None or code.sha256 != theirs.source_sha256:
        steps += _about_sources(theirs, our_commit, code.dirty)
    if steps:
        return " ".join(steps)
    if code.dirty is False and theirs.source_sha256 is None:
        return (
            "You are on their commit, unchanged. Their osmeter did not record edits to an "
            "installed copy, so ask whether they made any."
        )
    return "You are on their commit, and neither side records a change."


def _sums(experiments: Mapping[str, UserExperiment]) -> dict[str, str]:
    return {name: each.sha256 for name, each in experiments.items()}


def _about_sources(theirs: Manifest, our_commit: str | None, dirty: bool | None) -> Iterator[str]:
    # The advice is a command that the user may paste, so only a true commit id goes into it.
    commit = theirs.source_commit if _COMMIT.fullmatch(theirs.source_commit or "") else None
    if theirs.source_dirty:
        yield "Their osmeter had uncommitted changes, so their binary may match no commit."
    if dirty:
        yield "Your osmeter has been edited: see `git status`, or install it again."
    if commit is None:
        yield "The bundle names no commit; ask for their sources."
    elif commit != our_commit:
        yield f"For their sources: git checkout {commit}"
