"""Adding kernel arguments to GRUB, with or without boot loader entries (BLS)."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from typing import Any

from ..host import Host, HostError
from ..journal.entries import BOOT, STATE_DIR, Entry, Journal
from ..journal.undo import fingerprint, snapshot

DEFAULTS = "/etc/default/grub"
# Providers' drop-ins assign the variable outright, and "99-" sorts before "hetzner".
DROP_IN_DIR = "/etc/default/grub.d"
DROP_IN = f"{DROP_IN_DIR}/zz-osmeter.cfg"
MENUS = ("/boot/grub/grub.cfg", "/boot/grub2/grub.cfg", "/boot/efi/EFI/*/grub.cfg")
DRAFT_MENU = f"{STATE_DIR}/grub.cfg"
ENVIRONMENT = "/boot/grub2/grubenv"
BLS_ENTRIES = "/boot/loader/entries/*.conf"
KERNEL_LINE = r"(?m)^[ \t]*linux(?:16|efi)?[ \t]+(\S+)(.*)$"


def argument_name(argument: str) -> str:
    return argument.partition("=")[0]


def first_kernel_line(menu: str | None) -> list[str]:
    line = re.search(KERNEL_LINE, menu or "")
    return line[2].split() if line else []


def check_new_line(old: list[str], new: list[str], added: list[str]) -> None:
    """A lost option can rename the network card or hide the disk, and so cut the host off."""
    missing = [argument for argument in added if argument not in new]
    if missing:
        raise HostError(f"the boot loader's new settings lack {' '.join(missing)}")
    # GRUB may name the same root by another of its ids.
    replaceable = {argument_name(a) for a in added} | ({"root"} & {argument_name(a) for a in new})
    lost = [a for a in old if a not in new and argument_name(a) not in replaceable]
    if lost:
        raise HostError(
            f"the boot loader's new settings would lose {' '.join(lost)}; add that to {DEFAULTS}"
        )


class BootLoader(ABC):
    def __init__(self, host: Host, journal: Journal) -> None:
        self.host = host
        self.journal = journal

    @abstractmethod
    def add(self, arguments: list[str]) -> None:
        """Journal, add and check the arguments. The caller undoes the entry if this fails."""

    @abstractmethod
    def next_kernel(self) -> str:
        """The file that the next boot starts; empty when that cannot be told."""

    @abstractmethod
    def entry_of(self, release: str) -> str:
        """What grub-reboot calls that kernel's entry; empty when it has none."""

    def one_boot_command(self, release: str) -> list[str]:
        program = next(filter(self.host.which, ("grub-reboot", "grub2-reboot")), None)
        if program is None:
            raise HostError("grub-reboot is not installed")
        if not (entry := self.entry_of(release)):
            raise HostError("GRUB's menu has no entry for it")
        return [program, entry]

    def boot_once(self, release: str, usual: str) -> None:
        """For the next boot only, so that a reset brings back a host on which it does not start."""
        choose = self.one_boot_command(usual)
        forget = [choose[0].replace("reboot", "editenv"), "-", "unset", "next_entry"]
        # GRUB cannot forget a choice by itself on RAID or LVM, so none is made without need.
        choose = forget if self.next_kernel().endswith(f"vmlinuz-{usual}") else choose
        undo = {"do": "return_to_kernel", "release": usual, "choose": choose, "forget": forget}
        words = [f"vmlinuz-{release}"] * (release != usual)
        self.journal.record(Entry("kernel", f"kernel {release}", BOOT, [undo], words=words))
        self.host.run(*self.one_boot_command(release))

    def why_unsafe(self) -> str:
        """Why the host might not come back from a reboot; empty when nothing suggests it."""
        return ""

    def warnings(self) -> list[tuple[str, str]]:
        """What a reboot would change besides the arguments, each with its fix."""
        running = self.host.read("/proc/sys/kernel/osrelease")
        coming = self.next_kernel().partition("vmlinuz-")[2]
        if not coming or running in (None, coming):
            return []
        problem = f"The reboot will start Linux {coming}, not the running {running}."
        return [(f"{problem} The run will measure that one.", self.keep_kernel_advice())]

    def keep_kernel_advice(self) -> str:
        return "To keep this kernel, make it the default entry or set osmeter_reboot to false."

    def saved_files(self, patterns: list[str], otherwise: list[list[str]]) -> dict[str, Any]:
        saved = snapshot(self.host, patterns)
        action = {"do": "put_files", "patterns": patterns, "saved": saved}
        return {**action, "left": "", "otherwise": otherwise}

    def record(self, arguments: list[str], undo: list[dict[str, Any]]) -> None:
        self.journal.record(Entry("boot arguments", "boot loader", BOOT, undo, words=arguments))

    def note_what_is_left(self, files: dict[str, Any]) -> None:
        files["left"] = fingerprint(snapshot(self.host, files["patterns"]))
        self.journal.save()


class GeneratedMenu(BootLoader):
    """grub.cfg holds the arguments: Debian, Ubuntu, and Rocky images with BLS off."""

    def __init__(self, host: Host, journal: Journal, generator: str, menus: list[str]) -> None:
        super().__init__(host, journal)
        self.generator = generator
        self.menus = menus

    def next_kernel(self) -> str:
        menu = self.host.read(self.menus[0]) or ""
        line = re.search(KERNEL_LINE, menu)
        return line[1] if line and 'set default="0"' in menu else ""

    def entry_of(self, release: str) -> str:
        menu = self.host.read(self.menus[0]) or ""
        ids = re.findall(r"menuentry_id_option '(gnulinux-[^']+)'", menu)
        own = [each for each in ids if each.startswith(f"gnulinux-{release}-advanced-")]
        submenus = [each for each in ids if each.startswith("gnulinux-advanced-")]
        return ">".join(submenus[:1] + own[:1]) if own else ""

    def add(self, arguments: list[str]) -> None:
        # Red Hat's generator reads no drop-ins.
        settings = DROP_IN if self.generator == "grub-mkconfig" else DEFAULTS
        line = f'\nGRUB_CMDLINE_LINUX="$GRUB_CMDLINE_LINUX {" ".join(arguments)}" # osmeter\n'
        files = self.saved_files(self.menus, [[self.generator, "-o", m] for m in self.menus])
        undo = [{"do": "remove_text", "path": settings, "text": line}, files]
        new_folder = settings == DROP_IN and not self.host.exists(DROP_IN_DIR)
        if new_folder:
            undo.append({"do": "remove_empty_folder", "path": DROP_IN_DIR})
        self.record(arguments, undo)
        if new_folder:
            self.host.make_folder(DROP_IN_DIR)
        self.host.replace(settings, (self.host.read_bytes(settings) or b"") + line.encode())
        # Drafted aside, so that /boot never holds a menu that has not passed the check.
        try:
            self.host.run(self.generator, "-o", DRAFT_MENU, timeout_s=600)
            draft = self.host.path(DRAFT_MENU).read_bytes()
        finally:
            self.host.path(DRAFT_MENU).unlink(missing_ok=True)
        new = first_kernel_line(draft.decode(errors="replace"))
        for menu in self.menus:
            check_new_line(first_kernel_line(self.host.read(menu)), new, arguments)
        for menu in self.menus:
            self.host.replace(menu, draft)
        self.note_what_is_left(files)


class LoaderEntries(BootLoader):
    """Each kernel's entry holds the arguments, and regenerating grub.cfg does not touch them."""

    def _entry(self, which: str) -> dict[str, str]:
        listing = self.host.attempt("grubby", f"--info={which}").output
        return dict(re.findall(r'^(\w+)="?(.*?)"?$', listing, re.MULTILINE))

    def _next_entry(self) -> dict[str, str]:
        """When saved_entry names no entry, grubby knows no default and GRUB starts the first."""
        return self._entry("DEFAULT") or self._entry("0")

    def _default_arguments(self) -> list[str]:
        return self._next_entry().get("args", "").split()

    def next_kernel(self) -> str:
        return self._next_entry().get("kernel", "")

    def entry_of(self, release: str) -> str:
        return self._entry(f"/boot/vmlinuz-{release}").get("id", "")

    def keep_kernel_advice(self) -> str:
        running = self.host.read("/proc/sys/kernel/osrelease")
        return f"To keep this kernel, run `sudo grubby --set-default /boot/vmlinuz-{running}`."

    def why_unsafe(self) -> str:
        """Images are often shipped with the entries of the machine that built them."""
        entry = self._next_entry()
        kernel, root = entry.get("kernel", ""), entry.get("root")
        roots = [a[5:] for a in self.host.kernel_arguments() if a.startswith("root=")]
        if not entry:
            return "grubby lists no boot entry"
        if kernel and not any(map(self.host.exists, (kernel, f"/boot/{os.path.basename(kernel)}"))):
            fault = f"starts {kernel}, which is not there"
        elif "-rescue-" in kernel:
            fault = "is the rescue one"
        elif root and roots and root not in roots:
            fault = f"has root={root}, not this system's {roots[-1]}"
        else:
            return ""
        return f"the default boot entry {fault}; choose another with `grubby --set-default`"

    def warnings(self) -> list[tuple[str, str]]:
        saved = self.host.read_fields(ENVIRONMENT, "=").get("saved_entry")
        if not saved or self._entry("DEFAULT"):
            return super().warnings()
        problem = f"GRUB's saved_entry, {saved}, does not exist, so it will start the first entry."
        return [(problem, self.keep_kernel_advice()), *super().warnings()]

    def add(self, arguments: list[str]) -> None:
        old = self._default_arguments()
        names = {argument_name(argument) for argument in arguments}
        displaced = [argument for argument in old if argument_name(argument) in names]
        update = ["grubby", "--update-kernel=ALL"]
        otherwise = [[*update, f"--remove-args={' '.join(arguments)}"]]
        if displaced:
            otherwise.append([*update, f"--args={' '.join(displaced)}"])
        patterns = [BLS_ENTRIES, DEFAULTS, "/etc/kernel/cmdline"]
        # A host upgraded from release 8 keeps its arguments in GRUB's environment.
        if "kernelopts=" in (self.host.read(ENVIRONMENT) or ""):
            patterns.append(ENVIRONMENT)
        files = self.saved_files(patterns, otherwise)
        self.record(arguments, [files])
        self.host.run(*update, f"--args={' '.join(arguments)}")
        check_new_line(old, self._default_arguments(), arguments)
        self.note_what_is_left(files)


def find_boot_loader(host: Host, journal: Journal) -> BootLoader | None:
    texts = {menu: host.read(menu) or "" for pattern in MENUS for menu in host.glob(pattern)}
    # The menu on an EFI partition is most often a stub that points to the real one.
    menus = [menu for menu, text in texts.items() if first_kernel_line(text)]
    stated = host.read_fields(DEFAULTS, "=").get("GRUB_ENABLE_BLSCFG") == "true"
    # An installer that rewrites the defaults may drop that line, and the menu still reads entries.
    shown = not menus and any("blscfg" in text.split() for text in texts.values())
    if (stated or shown) and host.glob(BLS_ENTRIES):
        return LoaderEntries(host, journal) if host.which("grubby") else None
    for generator in ("grub-mkconfig", "grub2-mkconfig"):
        if menus and host.which(generator):
            return GeneratedMenu(host, journal, generator, menus)
    return None
