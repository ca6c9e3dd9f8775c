"""Installs the cross-check tools and the NFS server that a host lacks."""

from __future__ import annotations

import time

from .access.nfs import NFS_SERVER_UNITS, kernel_offers
from .host import Host, HostError
from .journal.entries import ACCESS, PACKAGES, Entry
from .services import unit_states
from .step import Step

# A program's package under each manager. perf and likwid are used only where they are found.
PACKAGE_OF = {
    "fio": {"apt-get": "fio", "dnf": "fio"},
    "iperf3": {"apt-get": "iperf3", "dnf": "iperf3"},
    "hyperfine": {"apt-get": "hyperfine", "dnf": "hyperfine"},
    "ping": {"apt-get": "iputils-ping", "dnf": "iputils"},
    "exportfs": {"apt-get": "nfs-kernel-server", "dnf": "nfs-utils"},
}
LOCK_WAIT_S = 600
INSTALL_TIMEOUT_S = 1800
APT = ("apt-get", "--yes", "--quiet", "-o", f"DPkg::Lock::Timeout={LOCK_WAIT_S}")
INSTALL = {
    "apt-get": (*APT, "--no-install-recommends", "--no-remove", "install"),
    "dnf": ("dnf", "--assumeyes", "--setopt=install_weak_deps=False", "install"),
}
LIST_INSTALLED = {
    "apt-get": ("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\\n"),
    "dnf": ("rpm", "--query", "--all", "--queryformat=installed %{NAME}\\n"),
}


def package_manager(host: Host) -> str | None:
    return next((manager for manager in INSTALL if host.which(manager)), None)


class Packages(Step):
    name = "packages"

    def _programs(self) -> list[str]:
        programs = [tool for tool in self.request.tools if tool in PACKAGE_OF]
        if (
            self.request.clients
            and "nfs" in self.request.needs
            and kernel_offers(self.host, "nfsd")
        ):
            programs.append("exportfs")
        return programs

    def _missing(self) -> list[str]:
        manager = package_manager(self.host) or "apt-get"
        return [PACKAGE_OF[name][manager] for name in self._programs() if not self.host.which(name)]

    def asked(self) -> str | None:
        return "installed" if self._programs() else None

    def found(self) -> str | None:
        return f"lacks {', '.join(self._missing())}" if self._missing() else "installed"

    def intent(self) -> str:
        return f"install {', '.join(self._missing())} (packages stay after restore)"

    def change(self) -> None:
        manager = package_manager(self.host)
        if manager is None:
            raise HostError("the host has neither apt-get nor dnf")
        missing, before = self._missing(), self._installed(manager)
        entry = Entry(self.name, f"install {' '.join(missing)}", PACKAGES, words=missing)
        self.journal.record(entry)
        try:
            if PACKAGE_OF["exportfs"][manager] in missing:
                self._journal_new_daemons()
            if manager == "apt-get":
                self._prepare_apt(missing)
            self._install(manager, missing)
        finally:
            entry.words = sorted(self._installed(manager) - before)
            if entry.words:
                self.journal.save()
            elif entry in self.journal.entries:
                self.journal.forget([entry])

    def _installed(self, manager: str) -> set[str]:
        lines = (line.split() for line in self.host.run(*LIST_INSTALLED[manager]).splitlines())
        return {line[1] for line in lines if line[:1] == ["installed"]}

    def _prepare_apt(self, missing: list[str]) -> None:
        if "iperf3" in missing:
            answer = "iperf3 iperf3/start_daemon boolean false\n"
            self.host.attempt("debconf-set-selections", stdin=answer)
        # apt's own timeout does not cover the lock on its lists. Any other failure may concern
        # only one source, so the install is tried regardless.
        deadline = time.monotonic() + LOCK_WAIT_S
        while time.monotonic() < deadline:
            update = self.host.attempt(*APT, "update", timeout_s=LOCK_WAIT_S)
            if "Could not get lock" not in update.errors:
                break
            time.sleep(5)

    def _journal_new_daemons(self) -> None:
        """Both families enable the rpcbind that they install, and it listens to the whole world."""
        present = unit_states(self.host, NFS_SERVER_UNITS)
        for unit in reversed(NFS_SERVER_UNITS):
            if present is not None and unit not in present:
                command = ["systemctl", "disable", "--now", unit]
                undo = {"do": "run", "command": command, "harmless": "does not exist"}
                self.journal.record(Entry("NFS services", f"installed {unit}", ACCESS, [undo]))

    def _install(self, manager: str, packages: list[str]) -> None:
        def install(*names: str) -> str:
            outcome = self.host.attempt(*INSTALL[manager], *names, timeout_s=INSTALL_TIMEOUT_S)
            return f"{' '.join(names)}: {outcome.reason()}" if outcome.status else ""

        failures = [install(*packages)]
        if failures[0] and len(packages) > 1:
            # One package that the distribution lacks must not cost the others.
            failures = [install(package) for package in packages]
        if any(failures):
            raise HostError("; ".join(filter(None, failures)))
