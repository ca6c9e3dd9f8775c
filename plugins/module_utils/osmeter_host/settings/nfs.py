"""The server's read-only export of the run's folder, and the client's mount of it."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from typing import Any

from ..host import Host, HostError
from ..journal.entries import ACCESS, MOUNT, STATE_DIR, Entry
from ..request import single_address
from .packages import Packages
from .step import Step
from .systemd import RUNNING, unit_states

NFS_PORT = 2049
# The folder is bound here, because a squashed client could not pass through a private home.
EXPORT_DIR = f"{STATE_DIR}/export"
MOUNT_DIR = "/run/osmeter-nfs"
EXPORT_OPTIONS = "ro,root_squash,no_subtree_check"
# 4.1 needs one port, and has no READ_PLUS to hide reads from the READ count. A soft mount
# gives up on a silent server.
MOUNT_OPTIONS = "ro,nosuid,nodev,noexec,vers=4.1,soft,timeo=50,retrans=2,lookupcache=none"
NFS_SERVER_UNITS = ("nfs-server.service", "rpcbind.socket", "rpcbind.service", "nfs-client.target")
# What starting the server also starts, and stopping it does not stop.
HELPER_UNITS = (
    "rpc-statd.service",
    "rpc-statd-notify.service",
    "nfsdcld.service",
    "fsidd.service",
    "gssproxy.service",
    "proc-fs-nfsd.mount",
    "rpc_pipefs.target",
    "run-rpc_pipefs.mount",
    "var-lib-nfs-rpc_pipefs.mount",
)


def kernel_offers(host: Host, filesystem: str) -> bool:
    """Whether the kernel has nfsd or nfs4, built in or as a module."""
    if filesystem in (host.read("/proc/filesystems") or "").split():
        return True
    module = {"nfs4": "nfsv4"}.get(filesystem, filesystem)
    release = host.read("/proc/sys/kernel/osrelease")
    return f"/{module}.ko" in (host.read(f"/lib/modules/{release}/modules.dep") or "")


def _location(address: str) -> str:
    parsed = single_address(address)
    return f"[{parsed}]:{EXPORT_DIR}" if parsed.version == 6 else f"{parsed}:{EXPORT_DIR}"


class NfsPackage(Packages):
    name = "nfs_package"

    def tools(self) -> list[dict[str, Any]]:
        exportfs = {"program": "exportfs", "apt": "nfs-kernel-server", "dnf": "nfs-utils"}
        return [exportfs] if kernel_offers(self.host, "nfsd") else []

    def change(self) -> None:
        """Both families enable the rpcbind that they install, and it listens to the whole world."""
        present = unit_states(self.host, NFS_SERVER_UNITS)
        for unit in reversed(NFS_SERVER_UNITS):
            if present is not None and unit not in present:
                command = ["systemctl", "disable", "--now", unit]
                undo = {"do": "run", "command": command, "harmless": "does not exist"}
                self.journal.record(Entry("NFS services", f"installed {unit}", ACCESS, [undo]))
        super().change()


class NfsExport(Step):
    """Made with exportfs alone: with no line in an exports file, a reboot cannot bring it back."""

    name = "nfs_export"
    absent = "the server's kernel has no NFS server"
    target = "exported"

    def _fsid(self) -> str:
        """Names the folder to clients, also on a file system that has no UUID."""
        return hashlib.sha256(self.request.data_dir.encode()).hexdigest()[:32]

    def _exported_to(self) -> set[str]:
        table = self.host.read("/var/lib/nfs/etab") or ""
        exports = re.findall(r"^(\S+)\s+(\S+)\((.*)\)$", table, re.MULTILINE)
        wanted = {"ro", "root_squash", f"fsid={self._fsid()}"}
        return {
            client
            for path, client, options in exports
            if path == EXPORT_DIR and wanted <= set(options.split(","))
        }

    def found(self) -> str | None:
        if not kernel_offers(self.host, "nfsd"):
            return None
        serving = self.host.read_int("/proc/fs/nfsd/threads") and self.host.mount_at(EXPORT_DIR)
        clients = set(self.request.export_to)
        return "exported" if serving and self._exported_to() == clients else "not exported"

    def describe(self) -> str:
        clients = ", ".join(self.request.export_to)
        return f"export the run's folder over NFS, read-only, to {clients} alone"

    def change(self) -> None:
        locations = [_location(address) for address in self.request.export_to]
        if not self.host.which("exportfs"):
            raise HostError("the server lacks exportfs (nfs-kernel-server or nfs-utils)")
        self.journal.undo_or_raise([e for e in self.journal.entries if e.step == self.name])
        self._start_server()
        folder, undo = self.request.data_dir, [{"do": "unmount", "point": EXPORT_DIR}]
        is_new = not self.host.exists(folder)
        undo += [{"do": "remove_empty_folder", "path": folder}] * is_new
        self.record(EXPORT_DIR, ACCESS, *undo)
        for new in [folder] * is_new + [EXPORT_DIR]:
            self.host.make_folder(new)
        self.host.run("mount", "--bind", folder, EXPORT_DIR)
        for location in locations:
            command = ["exportfs", "-u", location]
            unexport = {"do": "run", "command": command, "harmless": "Could not find"}
            self.record(location, ACCESS, unexport)
        options = f"{EXPORT_OPTIONS},fsid={self._fsid()}"
        self.host.run("exportfs", "-i", "-o", options, *locations)

    def _start_server(self) -> None:
        if self.host.read_int("/proc/fs/nfsd/threads"):
            return
        states = unit_states(self.host, NFS_SERVER_UNITS + HELPER_UNITS) or {}
        idle = [unit for unit, state in states.items() if state not in RUNNING]
        if NFS_SERVER_UNITS[0] not in states:
            raise HostError("the server has no nfs-server unit for systemd to start")
        undo = {"do": "run", "command": ["systemctl", "stop", *idle]}
        boot_id = self.host.boot_id()
        self.journal.record(Entry("NFS services", "NFS server", ACCESS, [undo], boot_id))
        self.host.run("systemctl", "start", NFS_SERVER_UNITS[0])
        # A server that was not running has no client to wait 90 s for.
        with suppress(OSError):
            self.host.write("/proc/fs/nfsd/v4_end_grace", "Y")


class NfsMount(Step):
    name = "nfs_mount"
    absent = "the client's kernel has no NFS 4"
    target = "mounted"

    def _key(self) -> str:
        return f"mount of {self.request.mount_from}:{self.request.export_dir}"

    def found(self) -> str | None:
        if not kernel_offers(self.host, "nfs4"):
            return None
        # The mount of an earlier run has the same names, but its folder is gone.
        current = any(entry.key == self._key() for entry in self.journal.select(MOUNT))
        return "mounted" if current and self.host.mount_at(MOUNT_DIR) else "not mounted"

    def describe(self) -> str:
        return f"mount the export of {self.request.mount_from} at {MOUNT_DIR}"

    def change(self) -> None:
        server = single_address(self.request.mount_from)
        own = single_address(self.request.address)
        self.journal.undo_or_raise(self.journal.select(MOUNT))
        self.record(self._key(), MOUNT, {"do": "unmount", "point": MOUNT_DIR}, this_boot=True)
        self.host.make_folder(MOUNT_DIR)
        protocol = "tcp6" if server.version == 6 else "tcp"
        options = f"{MOUNT_OPTIONS},proto={protocol},addr={server},clientaddr={own}"
        # Given the addresses, the kernel needs no helper, so the client needs no package.
        command = ("mount", "--internal-only", "-t", "nfs4", "-o", options)
        outcome = self.host.attempt(*command, _location(str(server)), MOUNT_DIR, timeout_s=60)
        if outcome.status != 0:
            self.journal.undo(self.journal.select(MOUNT))
            raise HostError(
                f"the export of {server} could not be mounted ({outcome.reason()}); "
                f"check that TCP {NFS_PORT} is open between the two hosts"
            )
