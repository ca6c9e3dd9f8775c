"""Seals the bundle, presents it, and at the very end says whether the run broke."""

import contextlib
import errno
import os
from pathlib import Path

from osmeter.bundle.opening import Bundle, read_manifest
from osmeter.bundle.sums import SUMS
from osmeter.bundle.writing import remove_partial_files
from osmeter.errors import BadInput, BrokenRun, explain_os_error
from osmeter.run.events import Sealed, say, send
from osmeter.run.failures import as_list, explain_all
from osmeter.run.state import Run, View

_PROBLEMS_SHOWN = 12
# An empty file, which even a full disk has room for. Its name ends in the error's number.
_UNSEALED = ".unsealed-"


def seal_with_report(folder: Path, problems: list[str]) -> Path:
    """Returns the report's path."""
    from osmeter.derive.seal import seal

    try:
        remove_partial_files(folder)
        if not (folder / SUMS).exists():  # they are written last
            try:
                seal(folder, problems)
            except OSError as error:
                with contextlib.suppress(OSError):
                    (folder / f"{_UNSEALED}{error.errno}").touch()
                raise
        for mark in folder.glob(f"{_UNSEALED}*"):
            mark.unlink()
        from osmeter.report.html import write_html

        return write_html(Bundle(folder), folder / "report")
    except OSError as error:
        raise BrokenRun(
            f"The bundle in {folder} could not be finished: {explain_os_error(error)} "
            "What was measured is still there; `osmeter run --resume` finishes it."
        ) from error


def _why_unsealed(folder: Path) -> list[str]:
    """For a bundle that its own run did not finish: what is on record, and no guess."""
    manifest = read_manifest(folder)
    if manifest.finished:
        return manifest.problems
    causes = [
        f"The run could not write its bundle on the controller: {os.strerror(number)}."
        for number in errno.errorcode
        if (folder / f"{_UNSEALED}{number}").exists()
    ]
    return causes or ["The run ended without sealing its bundle, and left no record of why."]


def present(folder: Path, report: Path) -> None:
    from osmeter.report.terminal import print_summary

    print()
    print_summary(Bundle(folder))
    print(f"Bundle: {folder}\nReport: {report}", flush=True)


def seal(run: Run, view: View) -> None:
    if run.bundle is None:
        return
    folder = Path(run.bundle)
    problems = _why_unsealed(folder) if run.purpose == "restore" else explain_all(view.failures)
    report = seal_with_report(folder, problems)
    if not send(Sealed(str(report))):
        present(folder, report)
    if read_manifest(folder).complete and not all(h.is_controller for h in run.hosts.values()):
        say(
            "The results are safe on this machine. Rented servers can be released now; "
            "all that is left is to put them back as they were."
        )


def conclude(run: Run, view: View) -> None:
    failures, lines = view.failures, []
    if run.purpose == "restore":  # a refused lock is told better by the probe than by the claim
        held = {problem.host: problem.text for problem in run.problems if problem.status == 3}
        failures = [failure for failure in failures if failure.host not in held]
        lines = [f"{host}: {text}" for host, text in held.items()]
    lines += explain_all(failures)
    manifest = read_manifest(Path(run.bundle)) if run.bundle and run.purpose == "run" else None
    lines = list(dict.fromkeys([*lines, *(manifest.problems if manifest else [])]))
    if not lines:
        if run.purpose == "restore":
            say("The hosts are restored.")
        elif run.bundle and manifest and manifest.finished:
            _refuse_empty(Bundle(Path(run.bundle)))
        return
    if failures and all(failure.status == BadInput.exit_status for failure in failures):
        raise BadInput(" ".join(explain_all(failures)))
    if len(lines) > _PROBLEMS_SHOWN:
        lines[_PROBLEMS_SHOWN:] = [f"and {len(lines) - _PROBLEMS_SHOWN} more"]
    if run.purpose == "restore":
        raise BrokenRun(f"Not every host could be restored.{as_list(lines)}")
    advice = []
    if manifest and not manifest.complete:
        advice.append("What was finished is kept; `osmeter run --resume` does the rest.")
    if unrestored := _unrestored(run, view):
        advice.append(
            f"Not put back yet: {', '.join(unrestored)}. Our processes and runtime changes there "
            "end by themselves; `osmeter restore` finishes the job."
        )
    raise BrokenRun(f"The run broke.{as_list(lines)}" + "".join(f"\n{line}" for line in advice))


def _refuse_empty(bundle: Bundle) -> None:
    """Preflight refuses such a run where it can tell. Some causes show only when measuring."""
    measured = {row.host for row in bundle.summary if row.value is not None}
    causes = [f"{row.host}: {row.note}" for row in bundle.summary if row.host not in measured]
    if causes:
        listed = as_list(list(dict.fromkeys(causes))[:_PROBLEMS_SHOWN])
        raise BrokenRun(f"Every row was skipped, so nothing was measured.{listed}")


def _unrestored(run: Run, view: View) -> list[str]:
    def succeeded(name: str, result: str) -> bool:
        return bool(view.variables[name].get(result, {}).get("changed"))

    return [
        name
        for name in run.hosts
        if succeeded(name, "osmeter_claim") and not succeeded(name, "osmeter_release")
    ]
