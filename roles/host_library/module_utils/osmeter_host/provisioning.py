"""The three stages of provisioning: before the reboot, after it, and the client's mount."""

from __future__ import annotations

from dataclasses import dataclass, field

from .access.firewall import Firewall
from .access.nfs import MOUNT_DIR, NfsExport, NfsMount
from .host import Host, HostError
from .journal.entries import TUNING, Journal, open_journal
from .journal.replayer import install_replayer
from .packages import Packages
from .request import Request
from .step import Setting, Step
from .topology import online_cpus, place
from .tuning.kernel_arguments import KernelArguments
from .tuning.knobs import KNOBS


@dataclass
class Progress:
    changed: bool = False
    hands_off: bool = False
    planned: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    reboot_needed: bool = False
    reboot_planned: bool = False  # in a dry run
    boot_problem: str = ""
    boot_doubts: list[tuple[str, str]] = field(default_factory=list)  # each with its fix
    cpus: list[int] = field(default_factory=list)
    tuning: list[Setting] = field(default_factory=list)
    nfs_dir: str = ""
    nfs_problem: str = ""


class Provisioning:
    """With `dry_run`, each stage only fills in what it would do."""

    def __init__(self, host: Host, request: Request, journal: Journal, dry_run: bool) -> None:
        self.host = host
        self.request = request
        self.journal = journal
        self.dry_run = dry_run
        self.progress = Progress()

    def _take(self, kind: type[Step]) -> Setting:
        step = kind(self.host, self.request, self.journal)
        if self.dry_run:
            if step.pending():
                self.progress.planned.append(step.intent())
                self.progress.changed = True
            return step.read_back()
        setting, changed = step.converge()
        self.progress.changed |= changed
        return setting

    def _take_or_warn(self, kind: type[Step]) -> Setting:
        setting = self._take(kind)
        if setting.asked and not setting.controlled and not self.dry_run:
            self.progress.warnings.append(f"{setting.name}: {setting.note}")
        return setting

    def before_reboot(self) -> None:
        arguments = KernelArguments(self.host, self.request, self.journal)
        self._take_or_warn(Packages)
        if not arguments.differs():
            return
        self.progress.boot_problem = arguments.obstacle()
        if self.progress.boot_problem:
            return
        if self.dry_run:
            self.progress.planned.append(arguments.intent())
            self.progress.boot_doubts = arguments.doubts()
            self.progress.changed = self.progress.reboot_planned = True
            return
        try:
            arguments.stage()
        except (HostError, OSError) as error:
            self.progress.boot_problem = str(error)
            self.progress.warnings.append(f"no reboot, and no kernel arguments: {error}")
        else:
            self.progress.changed = self.progress.reboot_needed = True

    def after_reboot(self, boot_problem: str = "") -> None:
        if self.request.tune:
            self._release_unwanted_knobs()
            arguments = KernelArguments(self.host, self.request, self.journal)
            self.progress.tuning = arguments.read_back(boot_problem)
            # Before the knobs, since turning turbo off hides the clocks that tell cores apart.
            measuring = place(self.host, near=arguments.near).measuring
            self.progress.tuning += [self._take(kind) for kind in KNOBS]
            if not self.dry_run:
                self.progress.warnings += _failures(self.progress.tuning)
            online = online_cpus(self.host)
            self.progress.cpus = [cpu for cpu in measuring if cpu in online]
        self._take_or_warn(Firewall)
        export = self._take_or_warn(NfsExport)
        self.progress.nfs_problem = export.note

    def _release_unwanted_knobs(self) -> None:
        """A host that was kept tuned may hold an optional knob that this run does not ask for."""
        knobs = (kind(self.host, self.request, self.journal) for kind in KNOBS)
        unwanted = {knob.name for knob in knobs if knob.asked() is None}
        entries = [entry for entry in self.journal.select(TUNING) if entry.step in unwanted]
        if entries and not self.dry_run:
            self.progress.warnings += self.journal.undo(entries)
            self.progress.changed = True

    def mount(self) -> None:
        setting = self._take_or_warn(NfsMount)
        self.progress.nfs_dir = MOUNT_DIR if setting.controlled else ""
        self.progress.nfs_problem = setting.note


def _failures(tuning: list[Setting]) -> list[str]:
    """Said as soon as it is known, while stopping the run still saves its cost."""
    failed = (setting for setting in tuning if setting.asked and not setting.controlled)
    return [f"tuning did not take: {setting.name}: {setting.note}" for setting in failed]


def _untouched(host: Host, request: Request, reason: str) -> Progress:
    """What a host that may not be changed reports: all that was asked for, as not controlled."""
    progress = Progress(hands_off=True, nfs_problem=reason)
    if request.tune:
        progress.tuning = observe_tuning(host, request)
        for setting in progress.tuning:
            if setting.asked and not setting.controlled:
                setting.note = reason
    return progress


def observe_tuning(host: Host, request: Request) -> list[Setting]:
    journal = Journal(host, entries=[])
    knobs = [kind(host, request, journal).read_back() for kind in KNOBS]
    return KernelArguments(host, request, journal).read_back() + knobs


def provision(
    host: Host, request: Request, stage: str, dry_run: bool = False, boot_problem: str = ""
) -> Progress:
    hands_off = request.why_hands_off(host)
    if hands_off:
        return _untouched(host, request, hands_off)
    with open_journal(host, dry_run) as journal:
        journal.on_first_record = lambda: install_replayer(host)
        provisioning = Provisioning(host, request, journal, dry_run)
        if stage == "before_reboot":
            provisioning.before_reboot()
        elif stage == "after_reboot":
            provisioning.after_reboot(boot_problem)
        else:
            provisioning.mount()
    return provisioning.progress


def plan(host: Host, request: Request) -> Progress:
    """All three stages, changing nothing."""
    if request.why_hands_off(host):
        return Progress()
    provisioning = Provisioning(host, request, Journal(host), dry_run=True)
    provisioning.before_reboot()
    provisioning.after_reboot()
    provisioning.mount()
    return provisioning.progress
