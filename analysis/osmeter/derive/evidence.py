"""Evidence: a counter, read around the timed region, shows that the event happened as claimed."""

from typing import Literal

from osmeter.derive.figure import Check, Figure, Reading
from osmeter.derive.system import NotCounted

Relation = Literal["equal", "at least", "at most"]
Miss = Literal["fail", "inconclusive"]


def expect(
    figure: Figure,
    against: str,
    claimed: Reading,
    *,
    counted: Reading | None = None,
    relation: Relation = "equal",
    tolerance: float = 0.0,
    otherwise: str,
    of: str = "",
    miss: Miss = "fail",
) -> None:
    """Over all rounds, the counter must equal the claim (or be at least, or at most, the claim).

    `against` names the counter, and is the sample's value to read unless `counted` is given.
    `otherwise` says what a miss means, and becomes the note of the row that it makes suspect.
    `of` says what is counted, where that is not what the counter's name says.
    The check is skipped if the system does not keep a count that it reads.
    """
    if not figure.samples:
        return
    try:
        ours = sum(claimed(sample) for sample in figure.samples)
        theirs = sum(counted(sample) if counted else sample[against] for sample in figure.samples)
    except NotCounted as missing:
        unavailable(figure, against, missing.args[0])
        return
    enough = relation == "at most" or theirs >= ours * (1 - tolerance)
    not_too_many = relation == "at least" or theirs <= ours * (1 + tolerance)
    wanted = "" if relation == "equal" else f"{relation} "
    attest(
        figure,
        against,
        enough and not_too_many,
        ours=ours,
        theirs=theirs,
        tolerance=tolerance,
        otherwise=f"{otherwise} ({of or against} {theirs:,.0f}, expected {wanted}{ours:,.0f})",
        miss=miss,
        remark=f"counted {theirs:,.0f}{of and ' ' + of}, expected {wanted}{ours:,.0f}",
    )


def expect_none(figure: Figure, against: str, *, otherwise: str) -> None:
    """The counter must not have moved."""
    expect(figure, against, lambda _: 0, otherwise=otherwise)


def attest(
    figure: Figure,
    against: str,
    holds: bool,
    *,
    ours: float | None = None,
    theirs: float | None = None,
    tolerance: float | None = None,
    otherwise: str,
    miss: Miss = "fail",
    remark: str = "",
) -> None:
    """Evidence that the experiment has judged for itself. Only `fail` makes the row suspect.

    `remark` says in words what was found, if it holds. A report prints that, and not the numbers.
    """
    if not remark and ours is not None and theirs is not None:
        remark = f"found {ours:,.6g}, against {theirs:,.6g}"
    check = Check(
        kind="evidence",
        against=against,
        verdict="pass" if holds else miss,
        ours=ours,
        theirs=theirs,
        ratio=ours / theirs if ours is not None and theirs else None,
        tolerance=tolerance,
        note=remark if holds else otherwise,
    )
    figure.checks.append(check)


def unavailable(figure: Figure, against: str, reason: str) -> None:
    """This host does not offer the counter. Off Linux, the system's own reason is given."""
    if figure.samples:
        reason = figure.samples[0].system.why_no(against) or reason
    figure.checks.append(Check(kind="evidence", against=against, verdict="skipped", note=reason))
