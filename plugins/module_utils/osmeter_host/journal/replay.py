"""Putting a host back, for a controller or for the host's own watchdog."""

from __future__ import annotations

import argparse
import sys
from dataclasses import dataclass, field

from ..host import Host, HostError
from .entries import ACCESS, BOOT, BOOTED, MOUNT, PACKAGES, TUNING, Entry, Journal, open_journal


@dataclass
class Restored:
    changed: bool = False
    reboot_needed: bool = False
    live_arguments: list[str] = field(default_factory=list)
    report: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def runtime_scopes(keep_tuned: bool) -> list[str]:
    return [MOUNT, ACCESS] if keep_tuned else [MOUNT, ACCESS, TUNING]


def booted_with(host: Host) -> list[str]:
    return [*host.kernel_arguments(), f"vmlinuz-{host.release()}"]


def live_arguments(journal: Journal) -> list[str]:
    """The running kernel's arguments that osmeter put there."""
    running = booted_with(journal.host)
    return [word for word in journal.words(BOOT, BOOTED) if word in running]


def remember_live_arguments(journal: Journal) -> None:
    """Before the boot files go back, so that a later restore knows that it owes a reboot."""
    boot_id = journal.host.boot_id()
    journal.record(
        *(
            Entry("boot", f"booted with {word}", BOOTED, boot_id=boot_id, words=[word])
            for word in live_arguments(journal)
        )
    )


def undo_scopes(journal: Journal, scopes: list[str], dry_run: bool = False) -> Restored:
    entries = journal.select(*scopes)
    if not entries:
        return Restored()
    if dry_run:
        return Restored(True, report=[f"Would put back: {_steps(entries)}."])
    if BOOT in scopes:
        remember_live_arguments(journal)
    failures = journal.undo(entries)
    stuck = {entry.step for entry in journal.select(*scopes)}
    undone = [entry for entry in entries if entry.step not in stuck]
    report = [f"Put back: {_steps(undone)}."] if undone else []
    return Restored(True, report=report, failures=failures)


def _steps(entries: list[Entry]) -> str:
    return ", ".join(dict.fromkeys(entry.step for entry in entries))


def restore(journal: Journal, keep_tuned: bool, may_reboot: bool, dry_run: bool) -> Restored:
    scopes = runtime_scopes(keep_tuned) + ([] if keep_tuned else [BOOT])
    result = undo_scopes(journal, scopes, dry_run)
    if packages := journal.words(PACKAGES):
        result.report.append(f"Packages left installed: {', '.join(packages)}.")
    tuning_is_kept = keep_tuned and journal.select(TUNING, BOOT)
    if not dry_run and not tuning_is_kept:  # else the restore that undoes it lists them too
        journal.forget(journal.select(PACKAGES))
    live = result.live_arguments = live_arguments(journal)
    if tuning_is_kept:
        result.report.append("The tuning is kept; `osmeter restore` undoes it.")
    elif live and not keep_tuned:
        # With the boot files stuck, a reboot would only bring the arguments back.
        result.reboot_needed = may_reboot and not dry_run and not journal.select(BOOT)
        if not result.reboot_needed:
            result.report.append(f"In force until the next reboot: {' '.join(live)}.")
    return result


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description="Undo osmeter's mount, export, firewall rules and runtime tuning on this host. "
        "The boot settings wait for `osmeter restore`."
    )
    parser.add_argument("--keep-tuned", action="store_true", help="leave the tuning in place")
    parser.add_argument("--root", default="/", help=argparse.SUPPRESS)
    options = parser.parse_args(arguments)
    try:
        with open_journal(Host(options.root)) as journal:
            result = undo_scopes(journal, runtime_scopes(options.keep_tuned))
    except (HostError, OSError) as error:
        result = Restored(failures=[str(error)])
    for line in result.report:
        print(line)
    for failure in result.failures:
        print(f"osmeter: not put back: {failure}", file=sys.stderr)
    return 1 if result.failures else 0
