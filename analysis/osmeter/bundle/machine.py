"""machines/HOST.json: a host as it was while measuring. What is not known is None."""

from msgspec import Struct, field

# What QEMU tells an Intel or an AMD guest by default, whatever the processor has.
PLACEHOLDER_CACHES = ({1: 2**15, 2: 2**22, 3: 2**24}, {1: 2**16, 2: 2**19, 3: 2**24})


class Cache(Struct, kw_only=True):
    level: int
    kind: str  # Data, Instruction or Unified, as sysfs spells them
    size_bytes: int
    line_bytes: int | None = None
    ways: int | None = None
    shared_cpus: list[int] = field(default_factory=list)
    memory_nodes: int = 1  # of those CPUs; several with sub-NUMA clustering


class Cpu(Struct, kw_only=True):
    model: str | None = None
    vendor: str | None = None
    logical_cpus: int | None = None
    cores: int | None = None
    sockets: int | None = None
    base_hz: int | None = None
    max_hz: int | None = None
    uncore_min_hz: int | None = None  # the limits of the clock of the L3 and the memory controller
    uncore_max_hz: int | None = None
    uncore_hz: int | None = None  # that clock when the machine was described
    c1e: bool | None = None  # whether a halted core may drop its clock and voltage
    microcode: str | None = None
    tlb: str | None = None
    flags: list[str] = field(default_factory=list)
    caches: list[Cache] = field(default_factory=list)  # those of the first measuring CPU

    def data_cache_sizes(self) -> dict[int, int]:
        """Bytes at each level that holds data."""
        return {c.level: c.size_bytes for c in self.caches if c.kind != "Instruction"}


class Memory(Struct, kw_only=True):
    total_bytes: int | None = None
    available_bytes: int | None = None
    limit_bytes: int | None = None  # of the container or cgroup that the run is in
    page_bytes: int | None = None
    transparent_huge_pages: str | None = None
    nodes: int | None = None  # NUMA nodes
    kind: str | None = None  # DDR4, DDR5
    transfers_per_s: int | None = None
    bus_width_bits: int | None = None
    channels: int | None = None

    def usable_bytes(self) -> int | None:
        """What a benchmark can take without being killed or swapped."""
        return min(filter(None, (self.available_bytes, self.limit_bytes)), default=None)


class Disk(Struct, kw_only=True):
    """The disk under the data folder."""

    data_dir: str | None = None
    filesystem: str | None = None
    device: str | None = None
    model: str | None = None
    serial: str | None = None
    bus: str | None = None
    rotational: bool | None = None
    rpm: int | None = None
    scheduler: str | None = None
    size_bytes: int | None = None
    free_bytes: int | None = None
    logical_block_bytes: int | None = None


class Link(Struct, kw_only=True):
    """The interface that carries the test traffic."""

    interface: str | None = None
    address: str | None = None
    driver: str | None = None
    model: str | None = None
    speed_bits_per_s: int | None = None
    mtu: int | None = None


class Setting(Struct, kw_only=True):
    """One tuning knob: what was asked for, and what reading it back found."""

    name: str
    asked: str | None = None
    found: str | None = None
    controlled: bool = False
    note: str = ""


class Machine(Struct, kw_only=True):
    host: str  # the inventory's name for it
    hostname: str | None = None
    user: str | None = None
    privileged: bool | None = None
    architecture: str | None = None  # x86_64 or aarch64
    system: str | None = None  # the maker's name for the machine
    virtualization: str | None = None  # "none" on bare metal
    os: str | None = None
    os_family: str | None = None  # debian, redhat, windows or macos
    kernel_name: str = "Linux"  # or Windows, or Darwin
    kernel: str | None = None
    kernel_cmdline: str | None = None
    clocksource: str | None = None
    mitigations: dict[str, str] = field(default_factory=dict)
    measuring_cpus: list[int] = field(default_factory=list)
    cpu: Cpu = field(default_factory=Cpu)
    memory: Memory = field(default_factory=Memory)
    disk: Disk = field(default_factory=Disk)
    link: Link = field(default_factory=Link)
    sysctls: dict[str, str] | None = None  # and their like in sysfs; None in older bundles
    tuning: list[Setting] = field(default_factory=list)
    tools: dict[str, str] = field(default_factory=dict)  # installed tool: its version

    def release(self) -> str | None:
        """Such as Linux 6.12, or macOS 15.1."""
        return (self.kernel and f"Linux {self.kernel}") if self.kernel_name == "Linux" else self.os

    def is_guest(self) -> bool:
        """Of a hypervisor or a container."""
        return self.virtualization not in (None, "none")

    def real_cache_sizes(self) -> dict[int, int]:
        """The kernel's bytes at each level, unless a hypervisor made them up."""
        sizes = self.cpu.data_cache_sizes()
        return {} if self.is_guest() and sizes in PLACEHOLDER_CACHES else sizes

    def may_rotate(self) -> bool:
        """A virtual disk often claims to rotate, whatever is under it."""
        return bool(self.disk.rotational) and not self.is_guest() and self.disk.bus != "virtio"

    def failed_tuning(self) -> list[str]:
        """Each setting that was asked for and not applied, in words."""
        return [
            f"{s.name}: asked for {s.asked}"
            + (f", found {s.found}" if s.found else "")
            + (f" ({s.note})" if s.note else "")
            for s in self.tuning
            if s.asked and not s.controlled
        ]
