"""Seals the bundle, presents it, and at the very end says whether the run broke."""

import contextlib
import errno
import io
import os
from pathlib import Path

from osmeter.bundle.opening import Bundle, read_manifest
from osmeter.bundle.sums import SUMS
from osmeter.bundle.writing import remove_partial_files
from osmeter.catalog.user_experiments import adopt
from osmeter.errors import BadInput, BrokenRun, explain_os_error
from osmeter.run.events import Finished, say, send
from osmeter.run.failures import as_list, host_errors
from osmeter.run.state import REPORT, Run, View
from osmeter.run.tags import SETTINGS

_PROBLEMS_SHOWN = 12
# An empty file, which even a full disk has room for. Its name ends in the error's number.
_UNSEALED = ".unsealed-"


def seal_with_report(folder: Path, problems: list[str]) -> None:
    from osmeter.derive.seal import seal
    from osmeter.run.opening import record_edits

    try:
        remove_partial_files(folder)
        if not (folder / SUMS).exists():  # they are written last
            try:
                edits = [f"{name} was edited during the run" for name in record_edits(folder)]
                seal(folder, [*problems, *edits])
            except OSError as error:
                with contextlib.suppress(OSError):
                    (folder / f"{_UNSEALED}{error.errno}").touch()
                raise
        for mark in folder.glob(f"{_UNSEALED}*"):
            mark.unlink()
        if not (folder / REPORT).exists():
            from osmeter.report.html import write_html

            write_html(Bundle(folder), folder / "report")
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


def present(folder: Path) -> None:
    from osmeter.report.terminal import print_summary

    bundle = Bundle(folder)
    adopt(bundle.manifest)
    print()
    print_summary(bundle)
    print(f"Bundle: {folder}\nReport: {folder / REPORT}", flush=True)


def _errors(run: Run, view: View) -> list[str]:
    # Only restore goes on to a host that is held. Unlike the host, we know if the holder is alive.
    held = {each.host: [each.text] for each in run.problems if each.status == BrokenRun.exit_status}
    return [*host_errors(view, held), *(error.text for error in run.errors)]


def seal(run: Run, view: View) -> None:
    if run.bundle is None:
        return
    folder = Path(run.bundle)
    seal_with_report(folder, _errors(run, view) if run.purpose == "run" else _why_unsealed(folder))
    any_remote = not all(host.session.get("is_controller") for host in run.hosts.values())
    if read_manifest(folder).complete and any_remote:
        say(
            f"The results are safe in {folder}. Rented servers can be released now; "
            "all that is left is to put them back as they were."
        )


def conclude(run: Run, view: View) -> None:
    folder = Path(run.bundle) if run.bundle else None
    is_sealed = folder and (folder / SUMS).exists()
    lines = _errors(run, view)
    if run.errors and len(lines) == 1 and run.errors[0].status == BadInput.exit_status:
        raise BadInput(lines[0])
    if not lines and not view.check_mode and (state := _state_of_hosts(run)):
        say(state)
    if folder and is_sealed and not send(Finished()):
        with contextlib.redirect_stdout(io.StringIO()) as table:
            present(folder)
        say(table.getvalue().rstrip())
    manifest = read_manifest(folder) if folder and run.purpose == "run" else None
    lines = list(dict.fromkeys([*lines, *(manifest.problems if manifest else [])]))
    if len(lines) > _PROBLEMS_SHOWN:
        lines[_PROBLEMS_SHOWN:] = [f"and {len(lines) - _PROBLEMS_SHOWN} more"]
    if lines and run.purpose == "restore":
        raise BrokenRun(f"Not every host could be restored.{as_list(lines)}")
    if lines:
        kept = "\nWhat was finished is kept; `osmeter run --resume` does the rest."
        advice = kept * bool(manifest and not manifest.complete and not run.ab) + _not_restored(
            run, view
        )
        raise BrokenRun(f"The run broke.{as_list(lines)}{advice}")
    if folder and manifest:
        _refuse_empty(Bundle(folder))


def _state_of_hosts(run: Run) -> str:
    if "restore" in run.roles:
        return "The hosts are restored." * (run.purpose != "run")
    if run.purpose == "restore":
        return "" if run.bundle else f"There is no bundle to seal in {run.results_dir}."
    if any(host.provision for host in run.hosts.values()) and SETTINGS.keys() & run.roles:
        return "The hosts stay as they are. `osmeter restore` or `--tags restore` puts them back."
    return ""


def _refuse_empty(bundle: Bundle) -> None:
    """Preflight refuses such a run where it can tell. Some causes show only when measuring."""
    measured = {row.host for row in bundle.summary if row.value is not None}
    causes = [f"{row.host}: {row.note}" for row in bundle.summary if row.host not in measured]
    if causes:
        listed = as_list(list(dict.fromkeys(causes))[:_PROBLEMS_SHOWN])
        raise BrokenRun(f"Every row was skipped, so nothing was measured.{listed}")


def _not_restored(run: Run, view: View) -> str:
    locked = [
        name
        for name in run.hosts
        if view.result(name, "host_lock").get("locked")
        and view.result(name, "host_lock_release").get("locked", True)
    ]
    return bool(locked) * (
        f"\nNot put back yet: {', '.join(locked)}. Our processes and runtime changes there "
        "end by themselves; `osmeter restore` finishes the job."
    )
