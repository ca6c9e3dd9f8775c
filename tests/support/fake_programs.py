"""Stand-ins for the programs that change a system, acting on a FakeHost's folder alone.

The lab runs Debian's real ones. These give the failures, and the Red Hat family.
"""

import re
import subprocess

from osmeter_host.host import Outcome
from tests.support.fake_host import CPU

GRUB_DEFAULTS = 'GRUB_CMDLINE_LINUX="net.ifnames=0"\nGRUB_CMDLINE_LINUX_DEFAULT="quiet"'
ENTRY = "/boot/loader/entries/machine-5.14.0.conf"


def add_systemd(host, states):
    """`states` maps each installed unit to its active state, and is kept up to date."""

    def systemctl(verb, *arguments):
        units = [argument for argument in arguments if not argument.startswith("--")]
        if verb == "show":
            return "\n".join(
                f"LoadState={'loaded' if unit in states else 'not-found'}\n"
                f"ActiveState={states.get(unit, 'inactive')}\n"
                for unit in units
            )
        for unit in units:
            host.assert_journalled(unit)
            if unit not in states:
                return Outcome(1, errors=f"Unit file {unit} does not exist.")
            states[unit] = "active" if verb == "start" else "inactive"
            if unit == "nfs-server.service":
                host.put({"/proc/fs/nfsd/threads": 8 if verb == "start" else 0})
        return ""

    host.path("/run/systemd/system").mkdir(parents=True, exist_ok=True)
    host.programs["systemctl"] = systemctl
    return states


def add_grub(host, generator="grub-mkconfig", menu="/boot/grub/grub.cfg"):
    """The settings are read by a real shell, in the generator's order."""
    drop_ins = "etc/default/grub.d/*.cfg" if generator == "grub-mkconfig" else ""
    script = (
        f'for f in etc/default/grub {drop_ins}; do [ ! -e "$f" ] || . "./$f"; done; '
        'printf "menuentry x {\\n\\tlinux\\t/vmlinuz root=UUID=1234 ro %s %s\\n}" '
        '"$GRUB_CMDLINE_LINUX" "$GRUB_CMDLINE_LINUX_DEFAULT"'
    )

    def generate(_, out):
        host.put({out: subprocess.check_output(["sh", "-c", script], cwd=host.root, text=True)})

    def boot():
        _boot(host, re.search(r"/vmlinuz (.*)", host.read(menu))[1])

    host.put({"/etc/default/grub": GRUB_DEFAULTS})
    if drop_ins:
        host.put({"/etc/default/grub.d/hetzner.cfg": 'GRUB_CMDLINE_LINUX="console=ttyS0"'})
    host.programs[generator], host.reboot = generate, boot
    generate("-o", menu)
    boot()


def add_grubby(host):
    def options(entry):
        return re.search(r"^options (.*)$", host.read(entry), re.MULTILINE)[1]

    def grubby(action, change=""):
        if action == "--info=DEFAULT":
            return f'index=0\nargs="{options(ENTRY)}"\ntitle="Rocky Linux"\n'
        host.assert_journalled(ENTRY)
        option, _, text = change.partition("=")
        names = {word.partition("=")[0] for word in text.split()}
        for entry in host.glob("/boot/loader/entries/*.conf"):
            words = [w for w in options(entry).split() if w.partition("=")[0] not in names]
            words += text.split() if option == "--args" else []
            host.put({entry: f"title Rocky Linux\noptions {' '.join(words)}"})
        host.put({"/etc/kernel/cmdline": options(ENTRY)})
        return ""

    host.put({"/etc/default/grub": f"{GRUB_DEFAULTS}\nGRUB_ENABLE_BLSCFG=true"})
    host.put({ENTRY: f"title Rocky Linux\noptions {host.read('/proc/cmdline')} mitigations=auto"})
    host.path("/etc/kernel").mkdir()
    host.programs["grubby"], host.reboot = grubby, lambda: _boot(host, options(ENTRY))
    host.reboot()


def _boot(host, cmdline):
    isolated = re.search(r"isolcpus=(?:[a-z_,]*domain,[a-z_,]*)?(\d\S*)", cmdline)
    host.put({"/proc/cmdline": cmdline, f"{CPU}/isolated": isolated[1] if isolated else ""})
    host.new_boot_id()


def add_ufw(host):
    rules = [("22/tcp", "Anywhere")]

    def ufw(verb, *words):
        if verb == "status":
            return "Status: active\n\n" + "".join(f"{to:26} ALLOW   {by}\n" for to, by in rules)
        port, proto, source = (words[words.index(key) + 1] for key in ("port", "proto", "from"))
        rule = (f"{port}/{proto}", source)
        host.assert_journalled(rule[1])
        if verb == "prepend":
            rules.insert(0, rule)
        elif rule in rules:
            rules.remove(rule)
        return ""

    host.put({"/etc/ufw/ufw.conf": "ENABLED=yes"}).programs["ufw"] = ufw
    return rules


def add_firewalld(host, active_zones):
    rules = []

    def firewall_cmd(first, *rest):
        question, _, value = first.partition("=")
        if question == "--get-active-zones":
            return active_zones
        for option, _, rule in (argument.partition("=") for argument in rest):
            if option == "--list-rich-rules":
                return "".join(f"{rule}\n" for zone, rule in rules if zone == value)
            host.assert_journalled(rule)
            (rules.append if option == "--add-rich-rule" else rules.remove)((value, rule))
        return {"--state": "running", "--get-default-zone": "public\n"}.get(question, "success")

    host.programs["firewall-cmd"] = firewall_cmd
    return rules


def add_nfs(host):
    """Mounts and exports, shown in the same tables as the real ones."""
    mounts, exports = {}, {}

    def show():
        mountinfo = (f"1 1 0:1 / {point} rw - any source {o}" for point, o in mounts.items())
        etab = (f"{path}\t{client}({o})" for (client, path), o in exports.items())
        host.put({"/proc/self/mountinfo": "\n".join(mountinfo)})
        host.put({"/var/lib/nfs/etab": "\n".join(etab)})

    def mount(*words):
        host.assert_journalled(words[-1])
        mounts[words[-1]] = words[words.index("-o") + 1] if "-o" in words else "bind"
        show()

    def umount(*words):
        del mounts[words[-1]]
        show()

    def exportfs(first, *words):
        for location in words if first == "-u" else words[2:]:
            host.assert_journalled(location)
            client, _, path = location.rpartition(":")
            if first != "-u":
                exports[client.strip("[]"), path] = words[1]
            elif not exports.pop((client.strip("[]"), path), None):
                return Outcome(1, errors=f"exportfs: Could not find '{location}' to unexport.")
        return show()

    host.put({"/proc/filesystems": "nodev\tnfsd\nnodev\tnfs4", "/proc/fs/nfsd/threads": 0})
    host.path("/run").mkdir(exist_ok=True)
    host.programs.update(mount=mount, umount=umount, exportfs=exportfs)
    show()
    return mounts, exports


def add_packages(host, manager, available):
    """`available` maps a package to the program in it. Each brings a library along."""
    installed = {"bash"}

    def install(*words):
        if "install" not in words:
            return ""
        names = words[words.index("install") + 1 :]
        host.assert_journalled(names[0])
        if set(names) - set(available):
            return Outcome(1, errors=f"Unable to find {(set(names) - set(available)).pop()}")
        for name in names:
            installed.update([name, f"lib{name}"])
            host.programs.setdefault(available[name], lambda *_: "1.0")
        return ""

    lister = "dpkg-query" if manager == "apt-get" else "rpm"
    host.programs[manager] = install
    host.programs[lister] = lambda *_: "".join(f"installed {name}\n" for name in installed)
    return installed
