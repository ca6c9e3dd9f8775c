"""A host in a folder: kernel files as the kernel's documentation lays them out, and no programs
but those that a test gives it."""

import errno
import json
import os
import uuid

from osmeter_host.cpu_list import format_list, format_mask, parse_list, parse_mask
from osmeter_host.host import NOT_FOUND, Host, Outcome
from osmeter_host.journal.entries import JOURNAL, open_journal
from osmeter_host.journal.replay import restore

CPU = "/sys/devices/system/cpu"
CMDLINE = "root=UUID=1234 ro net.ifnames=0 console=ttyS0"


class FakeHost(Host):
    def __init__(self, root):
        super().__init__(root)
        self.programs = {}
        self.commands = []
        self.refusals = {}  # path: errno
        self.ignored = set()  # paths that accept a write and keep their value
        self.path("/var/lib").mkdir(parents=True)
        self.put({"/proc/cmdline": CMDLINE, "/proc/self/mountinfo": ""})
        self.new_boot_id()

    def put(self, files):
        for name, value in files.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_text(f"{value}\n")
        return self

    def new_boot_id(self):
        self.put({"/proc/sys/kernel/random/boot_id": uuid.uuid4()})

    def which(self, program):
        return program if program in self.programs else None

    def attempt(self, *command, timeout_s=0, stdin=""):
        if command[0] not in self.programs:
            return Outcome(NOT_FOUND, errors=f"{command[0]} is not installed")
        self.commands.append(command)
        answer = self.programs[command[0]](*command[1:])
        return answer if isinstance(answer, Outcome) else Outcome(0, answer or "")

    def assert_journalled(self, text):
        """Called by whatever changes the host, so that every test checks the order."""
        on_disk = json.dumps(json.loads(self.read(JOURNAL) or "{}"))
        assert json.dumps(text)[1:-1] in on_disk, f"{text} was changed before it was journalled"

    def write(self, name, value):
        if not self.exists(name):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        self.assert_journalled(name)
        if name in self.refusals:
            raise OSError(self.refusals[name], os.strerror(self.refusals[name]))
        if name not in self.ignored:
            self.put({name: value, **self._side_effects(name, value)})

    def _side_effects(self, name, value):
        folder, _, file = name.rpartition("/")
        preference = f"{folder}/energy_performance_preference"
        if file == "scaling_governor" and value == "performance" and self.exists(preference):
            return {preference: "performance"}
        if name == preference and self.read(f"{folder}/scaling_governor") == "performance":
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
        if name == f"{CPU}/smt/control":
            siblings = self.glob(f"{CPU}/cpu*/topology/thread_siblings_list")
            cores = [parse_list(self.read(path)) for path in siblings]
            online = [cpu for core in cores for cpu in (core if value == "on" else core[:1])]
            return {f"{CPU}/smt/active": int(value == "on"), f"{CPU}/online": format_list(online)}
        if file == "default_smp_affinity":
            return {name: f"{sum(1 << cpu for cpu in parse_mask(value)):x}"}
        return {}

    def files(self):
        """All that a restore must put back."""
        paths = (path for path in self.root.rglob("*") if path.name != "boot_id")
        return {str(p.relative_to(self.root)): p.is_file() and p.read_bytes() for p in paths}

    def restore(self, keep_tuned=False, may_reboot=True, dry_run=False):
        with open_journal(self, dry_run) as journal:
            return restore(journal, keep_tuned, may_reboot, dry_run)

    def with_cores(self, cores, sockets=None, nodes=None):
        """`cores` lists each core's CPUs; `sockets` and `nodes` give each core's number."""
        cpus = [cpu for core in cores for cpu in core]
        smt = len(cpus) > len(cores)
        files = {
            f"{CPU}/online": format_list(cpus),
            f"{CPU}/isolated": "",
            f"{CPU}/smt/active": int(smt),
            f"{CPU}/smt/control": "on" if smt else "notsupported",
        }
        for core, socket in zip(cores, sockets or [0] * len(cores), strict=True):
            for cpu in core:
                files[f"{CPU}/cpu{cpu}/topology/thread_siblings_list"] = format_list(core)
                files[f"{CPU}/cpu{cpu}/topology/physical_package_id"] = socket
        for node in set(nodes or []):
            members = [c for core, n in zip(cores, nodes, strict=True) if n == node for c in core]
            files[f"/sys/devices/system/node/node{node}/cpulist"] = format_list(members)
        return self.put(files)

    def cpus(self):
        return parse_list(self.read(f"{CPU}/online"))

    def with_interrupts(self, handlers):
        mask = format_mask(self.cpus()).replace(",", "").lstrip("0")
        self.put({"/proc/irq/default_smp_affinity": mask})
        for number, handler in handlers.items():
            self.put({f"/proc/irq/{number}/smp_affinity_list": format_list(self.cpus())})
            self.put({f"/sys/kernel/irq/{number}/actions": handler})
        return self

    def with_policies(self, **files):
        for cpu in self.cpus():
            self.put({f"{CPU}/cpufreq/policy{cpu}/{name}": v for name, v in files.items()})
        return self

    def with_idle_states(self, latencies_us):
        for cpu in self.cpus():
            for state, latency_us in enumerate(latencies_us):
                folder = f"{CPU}/cpu{cpu}/cpuidle/state{state}"
                self.put({f"{folder}/latency": latency_us, f"{folder}/disable": 0})
        return self
