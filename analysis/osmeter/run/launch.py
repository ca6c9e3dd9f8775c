"""Starts a run, a preflight or a restore, follows it, and deals with an interruption."""

import contextlib
import os
import re
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import DISTURBED
from osmeter.errors import PROCESS_LIMIT, BadInput, BrokenRun, Finding, OsmeterError
from osmeter.locations import cache_dir
from osmeter.run import closing, events, process_limit
from osmeter.run.playbook import Playbook, find_inventory
from osmeter.run.progress import Progress
from osmeter.run.selection import chosen_experiments, for_restoring, settle_series
from osmeter.run.variables import PREFIX, read_variables

_ANSIBLE_BAD_INPUT = (1, 4, 5)  # an error, a parser error, bad options
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass(frozen=True)
class RunRequest:
    inventory: str | Path | None = None
    profile: str | None = None
    only: Sequence[str] = ()
    out: Path | None = None
    data_dir: str | Path | None = None
    resume: bool = False
    strict: bool = False
    seed: int | None = None
    extra_vars: Mapping[str, object] = field(default_factory=dict)
    variable_files: Sequence[str] = ()  # Ansible's own forms: @FILE, or JSON
    verbose: bool = False
    label: str | None = None
    budget: str | None = None
    suite: str | None = None
    series: Path | None = None
    experiments: Path | None = None

    def variables(self, restoring: bool = False) -> dict[str, object]:
        """Raises BadInput for a wrong one, before anything is started."""
        flags = {
            "profile": self.profile,
            "suite": self.suite,
            "only": list(self.only) or None,
            "series": self.series and str(self.series),
            "experiments": self.experiments and str(self.experiments),
            "results_dir": self.out and str(self.out),
            "data_dir": self.data_dir and str(self.data_dir),
            "resume": self.resume or None,
            "seed": self.seed,
            "label": self.label,
            "budget": self.budget,
        }
        given = {PREFIX + name: value for name, value in flags.items() if value is not None}
        variables = {**self.extra_vars, **given}
        variables = for_restoring(variables) if restoring else variables
        options = read_variables(variables)
        settle_series(options, chosen_experiments(options))
        return variables


@dataclass(frozen=True)
class RunOutcome:
    bundle: Path | None
    exit_status: int
    message: str = ""  # why the status is not 0


class _Interrupted(BaseException):
    """Carries the signal's name."""


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    def interrupt(number: int, _: object) -> None:
        raise _Interrupted(signal.Signals(number).name)

    is_main = threading.current_thread() is threading.main_thread()
    # nohup ignores SIGHUP, and that must go on holding.
    ignored = [signal.SIGHUP] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else []
    before = {n: signal.signal(n, interrupt) for n in _SIGNALS if is_main and n not in ignored}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Monitor:
    """Shows a playbook's events, and keeps what is needed afterwards."""

    def __init__(self, request: RunRequest) -> None:
        os.environ.setdefault("MPLCONFIGDIR", str(cache_dir() / "matplotlib"))
        process_limit.limit_blas_threads()
        self.request = request
        self.progress = Progress(plain=request.verbose)
        self.failures: list[str] = []
        self.bundle: Path | None = None
        self.verdict: tuple[int, str] | None = None
        self.started = self.locked = self.shown = False

    def follow(self, tags: str, **more: object) -> RunOutcome:
        request = self.request
        inventory = find_inventory(request.inventory)
        variables = request.variables(restoring=tags == "restore") | more
        playbook = Playbook(tags, inventory, variables, request.variable_files)
        refusals = process_limit.refusals()
        try:
            with contextlib.closing(playbook.follow(request.verbose)) as stream:
                for event in stream:
                    self._show(event)
        finally:
            self.progress.activity("")
        self.verdict = (0, "") if playbook.status == 0 else self.verdict
        status, message = self.verdict or self._why_ansible_ended(playbook, inventory)
        limited = process_limit.refusals() > refusals
        if status and (limited or process_limit.is_mentioned_in(playbook.stderr)):
            # What Ansible says of itself then is a traceback, or beside the point.
            said = message if self.verdict else "Ansible could not go on."
            advice = "" if PROCESS_LIMIT in said else f"\nOn the controller: {PROCESS_LIMIT}"
            return RunOutcome(self.bundle, BrokenRun.exit_status, said + advice)
        return RunOutcome(self.bundle, status, message)

    def _show(self, event: events.Event) -> None:
        self.started = True
        match event:
            case events.Activity():
                self.progress.activity(event.text)
            case events.Remark():
                self.progress.say(event.text)
            case events.Failure() if self.locked and event.text not in self.failures:
                self.failures.append(event.text)
                self.progress.say(event.text)
            case events.Locking():
                self.locked = True
            case events.Opened():
                self.bundle = Path(event.bundle)
            case events.Planned():
                self.progress.plan(event.steps)
            case events.StepBegan():
                self.progress.step(event.number)
            case events.Finished() if self.bundle:
                self.present(self.bundle)
            case events.Failed():
                self.verdict = event.status, event.message

    def present(self, bundle: Path) -> None:
        self.shown = True
        self.progress.activity("")
        with contextlib.suppress(OSError):
            closing.present(bundle)

    def _why_ansible_ended(self, playbook: Playbook, inventory: str) -> tuple[int, str]:
        if not self.started and playbook.status in _ANSIBLE_BAD_INPUT:
            error = _first_error(playbook.stderr)
            return BadInput.exit_status, f"Ansible cannot read {inventory} or a -e file: {error}"
        # What it printed before a signal ended it is no cause.
        last = playbook.stderr.strip().rpartition("fatal: ")[2] * ((playbook.status or 0) > 0)
        said = " ".join(last.split())[-600:]
        return BrokenRun.exit_status, f"Ansible ended with status {playbook.status}. {said}".strip()


def _first_error(stderr: str) -> str:
    """The first of Ansible's messages says what is wrong; the rest are its other attempts."""
    messages = re.split(r"^(?:\[WARNING\]|\[ERROR\]|ERROR!):? *", stderr, flags=re.MULTILINE)
    relevant = [
        text
        for text in messages[1:]
        if "'auto' inventory" not in text and "auto plugin" not in text
    ]
    return " ".join((relevant or messages)[0].split())[:600]


def run(request: RunRequest) -> RunOutcome:
    """Raises BadInput for a wrong request. Whatever goes wrong later is in the outcome."""
    monitor = _Monitor(request)
    with _interruptible():
        try:
            outcome = monitor.follow("all")
        except _Interrupted as interruption:
            return _clean_up(monitor, f"The run was interrupted by {interruption}.")
        if monitor.locked and not monitor.verdict:  # Ansible itself died
            return _clean_up(monitor, outcome.message)
    if outcome.exit_status or not (request.strict and outcome.bundle):
        return outcome
    rows = Bundle(outcome.bundle).summary
    counts = {
        "suspect": sum(row.status == "suspect" for row in rows),
        "disturbed": sum(DISTURBED in row.note for row in rows),
    }
    listed = ", ".join(f"{number} {kind}" for kind, number in counts.items() if number)
    if not listed:
        return outcome
    message = f"--strict fails on these rows: {listed}. `osmeter show --all` says why."
    return RunOutcome(outcome.bundle, Finding.exit_status, message)


def _clean_up(monitor: _Monitor, cause: str) -> RunOutcome:
    """Ansible runs nothing more once interrupted, so sealing and restoring are started anew."""
    lines, bundle = [cause], monitor.bundle
    try:
        if monitor.locked:
            monitor.progress.say("Stopping: sealing what there is, and restoring the hosts.")
        if bundle and not monitor.shown:
            try:
                closing.seal_with_report(bundle, [*monitor.failures, cause])
                monitor.present(bundle)
                resume = (
                    "" if Bundle(bundle).manifest.ab else "; `osmeter run --resume` does the rest"
                )
                lines.append(f"What was finished is kept{resume}.")
            except OsmeterError as error:
                lines.append(str(error))
        if monitor.locked:
            restored = _Monitor(monitor.request).follow("restore")
            lines += [restored.message] if restored.message else []
    except _Interrupted:
        lines.append("So was the restoring. `osmeter restore` finishes it.")
    return RunOutcome(bundle, BrokenRun.exit_status, " ".join(lines))


def _follow_once(request: RunRequest, tags: str, **more: object) -> RunOutcome:
    with _interruptible():
        try:
            return _Monitor(request).follow(tags, **more)
        except _Interrupted as interruption:
            return RunOutcome(None, BrokenRun.exit_status, f"Interrupted by {interruption}.")


def doctor(request: RunRequest) -> RunOutcome:
    return _follow_once(request, "preflight")


def restore(request: RunRequest, force: bool = False) -> RunOutcome:
    return _follow_once(request, "restore", osmeter_keep_tuned=False, osmeter_force=force)
