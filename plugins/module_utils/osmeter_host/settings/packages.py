"""Installs the packages of the programs that a host lacks."""

from __future__ import annotations

import time
from typing import Any

from ..host import Host, HostError
from ..journal.entries import PACKAGES, Entry
from .step import Step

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


def package_of(tool: dict[str, Any], manager: str | None) -> str:
    return str(tool["dnf" if manager == "dnf" else "apt"])


class Packages(Step):
    name = "packages"
    target = "installed"

    def tools(self) -> list[dict[str, Any]]:
        return [tool for tool in self.request.tools if tool.get("installed_by_run")]

    def _absent(self) -> list[dict[str, Any]]:
        return [tool for tool in self.tools() if not self.host.which(tool["program"])]

    def _missing(self) -> list[str]:
        return [package_of(tool, package_manager(self.host)) for tool in self._absent()]

    def found(self) -> str | None:
        return f"lacks {', '.join(self._missing())}" if self._missing() else "installed"

    def describe(self) -> str:
        return f"install {', '.join(self._missing())} (packages stay after restore)"

    def change(self) -> None:
        manager = package_manager(self.host)
        if manager is None:
            raise HostError("the host has neither apt-get nor dnf")
        missing, before = self._missing(), self._installed(manager)
        entry = Entry(self.name, f"install {' '.join(missing)}", PACKAGES, words=missing)
        self.journal.record(entry)
        try:
            if manager == "apt-get":
                self._prepare_apt()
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

    def _prepare_apt(self) -> None:
        for answer in filter(None, (tool.get("debconf") for tool in self._absent())):
            self.host.attempt("debconf-set-selections", stdin=f"{answer}\n")
        # apt's own timeout does not cover the lock on its lists. Any other failure may concern
        # only one source, so the install is tried regardless.
        deadline = time.monotonic() + LOCK_WAIT_S
        while time.monotonic() < deadline:
            update = self.host.attempt(*APT, "update", timeout_s=LOCK_WAIT_S)
            if "Could not get lock" not in update.errors:
                break
            time.sleep(5)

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
