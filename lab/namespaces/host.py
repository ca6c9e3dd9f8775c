"""One host: its own network, mounts, processes, name, users and SSH host key."""

import os
import subprocess
from pathlib import Path

from lab.namespaces.roots import inside

ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL": "C"}
USERS = {"root": 0, "sudoer": 61001, "student": 61002}
_OWN_FOLDERS = ("home", "tmp", "var/tmp", "var/cache", "var/lib", "etc/sudoers.d")
_SSHD_CONFIG = """\
HostKey /run/host/host_key
AuthorizedKeysFile /run/host/authorized_keys
PidFile /run/sshd.pid
PasswordAuthentication no
StrictModes no
UsePAM no
Subsystem sftp internal-sftp
"""


def make_key(path: Path) -> str:
    """Returns the public key."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


class Namespace:
    """Held by a process that ends when ours does, however ours ends."""

    def __init__(self, kinds: list[str], command: list[str]) -> None:
        self._kinds = [f"--{kind}" for kind in kinds]
        extras = ["--mount-proc"] if "pid" in kinds else []
        self._holder = subprocess.Popen(
            ["unshare", *self._kinds, *extras, "--fork", "--kill-child", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ENVIRONMENT,
            cwd="/",
            start_new_session=True,
        )
        assert self._holder.stdout
        if self._holder.stdout.readline() != b"ready\n":
            self.stop()
            raise OSError(f"A namespace did not start: {' '.join(command)}")
        found = subprocess.run(
            ["pgrep", "-P", str(self._holder.pid)], capture_output=True, check=True
        )
        self.pid = int(found.stdout)

    def enter(self) -> list[str]:
        """The words that run a command inside."""
        return ["nsenter", "--target", str(self.pid), *self._kinds]

    def run(self, script: str) -> str:
        command = [*self.enter(), "sh", "-ec", script]
        return subprocess.check_output(command, env=ENVIRONMENT, text=True, timeout=60)

    def stop(self) -> None:
        if self._holder.returncode is None:
            self._holder.communicate()


class Host:
    """Its programs are those under `root`, or this machine's."""

    def __init__(
        self, name: str, number: int, folder: Path, ipv6: bool, user_key: str, root: Path | None
    ) -> None:
        self.name, self.number, self.folder, self.root = name, number, folder, root
        self.ssh_address = f"198.18.0.{number}"
        self.test_address = f"fd00:5e7::{number}" if ipv6 else f"198.19.0.{number}"
        self.disk = folder / "disk"  # the folders that it can write, as seen from outside
        self._lay_out(user_key)
        self.host_key = make_key(folder / "host_key")

    def _lay_out(self, user_key: str) -> None:
        for name in _OWN_FOLDERS:
            (self.disk / name).mkdir(parents=True, exist_ok=True)
            (self.disk / name).chmod(0o1777 if name.endswith("tmp") else 0o755)
        (self.folder / "sys").mkdir()
        for user, uid in USERS.items():
            (self.disk / "home" / user).mkdir()
            os.chown(self.disk / "home" / user, uid, uid)
        accounts = [f"{user}:x:{uid}:{uid}::/home/{user}:/bin/sh" for user, uid in USERS.items()]
        files = {
            "passwd": "\n".join([*accounts, "sshd:x:61000:61000::/run/sshd:/bin/false\n"]),
            "shadow": "".join(f"{user}:*:20000::::::\n" for user in USERS),
            "hosts": f"127.0.0.1 localhost\n127.0.1.1 {self.name}\n",
            "authorized_keys": user_key,
            "sshd_config": _SSHD_CONFIG,
            "disk/etc/sudoers.d/sudoer": "sudoer ALL=(ALL) NOPASSWD: ALL\n",
        }
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def boot(self, switch: Namespace) -> None:
        script = Path(__file__).with_name("boot.sh")
        entry = inside(self.root, script, self.folder) if self.root else []
        self._namespace = Namespace(
            ["net", "mount", "uts", "pid"], [*entry, str(script), self.name, str(self.folder)]
        )
        pid = self._namespace.pid
        test_prefix = "64 nodad" if ":" in self.test_address else "24"
        for network, address in (
            ("ssh", f"{self.ssh_address}/24"),
            ("test", f"{self.test_address}/{test_prefix}"),
        ):
            mac = f"02:00:00:00:{len(network):02}:{self.number:02x}"  # the same after a reboot
            switch.run(
                f"ip link add {network}{pid} master {network} up type veth "
                f"peer name {network}0 address {mac} netns {pid}"
            )
            self.run(f"ip address add {address} dev {network}0; ip link set {network}0 up")

    def run(self, script: str) -> str:
        """A shell script, as root inside the host. Returns its output."""
        return self._namespace.run(script)

    def enter(self) -> list[str]:
        return self._namespace.enter()

    def power_off(self) -> None:
        self._namespace.stop()

    def shape(self, bits_per_s: int) -> None:
        """Limits what it sends on the test network."""
        burst_bytes = max(65536, bits_per_s // 1000)
        self.run(
            f"tc qdisc replace dev test0 root tbf rate {bits_per_s}bit "
            f"burst {burst_bytes} latency 50ms"
        )

    def block(self, port: int, verdict: str = "drop", proto: str = "tcp") -> None:
        self.run(
            "nft add table inet bed; "
            "nft add chain inet bed in '{ type filter hook input priority 0; }'; "
            f"nft add rule inet bed in {proto} dport {port} {verdict}"
        )

    def unblock(self) -> None:
        self.run("nft flush ruleset")

    def processes(self) -> dict[int, str]:
        """The live ones by their ids inside the host, each with its name and arguments."""
        listed = (
            line.split(None, 2) for line in self.run("ps -eo pid=,s=,comm=,args=").split("\n")
        )
        return {int(f[0]): " ".join(f[2].split()) for f in listed if len(f) == 3 and f[1] != "Z"}
