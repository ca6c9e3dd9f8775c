"""The machines as they were while measuring, and the tuning that was found in force."""

from osmeter.bundle.machine import Cache, Cpu, Machine
from osmeter.bundle.manifest import Manifest
from osmeter.report.document import Block, Cell, Column, Paragraph, Row, Table
from osmeter.report.notes.model import HARDWARE, HostNotes
from osmeter.report.results import Results
from osmeter.report.wording import count, quote, rough, rough_number
from osmeter.units import format_size

_Facts = dict[str, dict[str, str | None]]  # by group, then by title
_Cells = dict[tuple[str, str], Cell]  # by group and title
_UNKNOWN = Cell("unknown", tone="muted")
_ROLES = ("client", "server")
_GROUP_OF_NOTE = {"cpu": "Processor", "memory": "Memory", "disk": "Storage", "link": "Network"}


def _joined(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


def _rough(value: float | None, unit: str) -> str | None:
    return rough(value, unit) if value else None


def _cpu_list(cpus: list[int]) -> str:
    starts = [cpu for cpu in sorted(cpus) if cpu - 1 not in cpus]
    ends = [cpu for cpu in sorted(cpus) if cpu + 1 not in cpus]
    return ", ".join(f"{a}–{b}" if a != b else str(a) for a, b in zip(starts, ends, strict=False))


def _cache(cache: Cache) -> tuple[str, str]:
    kind = "" if cache.kind == "Unified" else f" {cache.kind.lower()}"
    sharers = len(cache.shared_cpus)
    return f"L{cache.level}{kind} cache", _joined(
        format_size(cache.size_bytes),
        cache.ways and f"{cache.ways}-way",
        cache.line_bytes and f"{cache.line_bytes} B lines",
        sharers > 1 and f"shared by {sharers} CPUs",
    )


def _power_saving(cpu: Cpu) -> dict[str, str | None]:
    """Only Intel's processors show these, so only there is their absence worth a line."""
    limits = dict.fromkeys(rough(hz, "Hz") for hz in (cpu.uncore_min_hz, cpu.uncore_max_hz) if hz)
    now = cpu.uncore_hz and f"{rough(cpu.uncore_hz, 'Hz')} before measuring"
    facts = {
        "Uncore clock": _joined(" to ".join(limits), now),
        "C1E": {True: "on", False: "off", None: ""}[cpu.c1e],
    }
    return {title: text for title, text in facts.items() if text or cpu.vendor == "GenuineIntel"}


def _facts(machine: Machine) -> _Facts:
    cpu, memory, disk, link = machine.cpu, machine.memory, machine.disk, machine.link
    speed, transfers = link.speed_bits_per_s, memory.transfers_per_s
    kinds = {True: "rotating", False: "solid state", None: ""}
    return {
        "Processor": {
            "Model": cpu.model,
            "Architecture": machine.architecture,
            "Cores": _joined(
                cpu.sockets and count(cpu.sockets, "socket"),
                cpu.cores and count(cpu.cores, "core"),
                cpu.logical_cpus and count(cpu.logical_cpus, "logical CPU"),
            ),
            "Measuring CPUs": _cpu_list(machine.measuring_cpus),
            "Rated clock": _joined(
                _rough(cpu.base_hz, "Hz"), cpu.max_hz and f"up to {rough(cpu.max_hz, 'Hz')}"
            ),
            **_power_saving(cpu),
            **(dict(map(_cache, cpu.caches)) or {"Caches": None}),
            "TLB": cpu.tlb,
            "Microcode": cpu.microcode,
        },
        "Memory": {
            "RAM": _joined(
                _rough(memory.total_bytes, "B"),
                memory.limit_bytes and f"limited to {rough(memory.limit_bytes, 'B')}",
            ),
            "Memory type": memory.kind,
            "Memory speed": f"{transfers / 1e6:.0f} MT/s" if transfers else None,
            "Memory bus width": f"{memory.bus_width_bits} bits" if memory.bus_width_bits else None,
            "Memory channels": _joined(memory.channels),
            "Page size": _rough(memory.page_bytes, "B"),
            "Transparent huge pages": memory.transparent_huge_pages,
        },
        "Storage": {
            "Disk model": disk.model,
            "Device": _joined(
                disk.device,
                _rough(disk.size_bytes, "B"),
                kinds[disk.rotational] and f"reported as {kinds[disk.rotational]}",
            ),
            "I/O bus": disk.bus,
            "I/O scheduler": disk.scheduler,
            "File system": disk.filesystem,
        },
        "Network": {
            "Network card": _joined(link.model, link.driver and f"driver {link.driver}"),
            "Interface": _joined(link.interface, link.mtu and f"MTU {link.mtu}"),
            "Link speed": f"{rough_number(speed / 1e9)} Gbit/s" if speed else None,
        },
        "System": {
            "Machine": machine.system,
            "Virtualization": machine.virtualization,
            "Operating system": machine.os,
            "Kernel": machine.kernel,
            "Clock source": machine.clocksource,
        },
    }


def _cells(machine: Machine, notes: HostNotes, manifest: Manifest) -> _Cells:
    flags = " ".join(flag for flag in manifest.flags if not flag.startswith(("-W", "-I")))
    build = {"Benchmark": {"Compiler": manifest.compiler, "Flags": flags}}
    cells = {
        (group, title): Cell(text) if text else _UNKNOWN
        for group, facts in (_facts(machine) | build).items()
        for title, text in facts.items()
    }
    groups = {title: group for group, title in cells}
    for name, figure in notes.hardware.items():
        title = HARDWARE[name].title
        place = groups.get(title) or _GROUP_OF_NOTE[name.partition("_")[0]], title
        found = cells.get(place, _UNKNOWN)
        reported = "" if found is _UNKNOWN else f"; the machine reports {found.text}"
        cells[place] = Cell(figure.text, f"from the notes{reported}")
    return cells


def _description(described: list[_Cells], heads: list[Column], name: str, brief: bool) -> Table:
    places = list(dict.fromkeys(place for cells in described for place in cells))
    unknown = [
        p for p in places if brief and all(c.get(p, _UNKNOWN) is _UNKNOWN for c in described)
    ]
    places = [place for place in places if place not in unknown]
    rows = []
    for group in dict.fromkeys(group for group, _ in places):
        for number, place in enumerate(place for place in places if place[0] == group):
            cells = [Cell(place[1]), *(cells.get(place, _UNKNOWN) for cells in described)]
            rows.append(Row(cells, group="" if number else group))
    caption = "Hardware and system, as reported by the machine."
    caption += f" Not reported: {'; '.join(title for _, title in unknown)}." if unknown else ""
    return Table(name, caption, [Column("Property"), *heads], rows)


def _tuning(machine: Machine, name: str, brief: bool) -> Block:
    if not any(setting.asked or setting.found for setting in machine.tuning):
        return Paragraph(f"No tuning is recorded for {machine.host}.", "Tuning.")
    rows = []
    for setting in (each for each in machine.tuning if each.asked or each.found or not brief):
        state = Cell("yes", tone="good")
        if not setting.controlled:
            state = Cell("no", tone="warning" if setting.asked else "muted")
        found = Cell(setting.found) if setting.found else _UNKNOWN
        asked = Cell(setting.asked) if setting.asked else Cell("left alone", tone="muted")
        rows.append(Row([Cell(setting.name.replace("_", " ")), asked, found, state], setting.note))
    columns = [Column(title) for title in ("Setting", "Asked for", "Found", "Controlled")]
    return Table(name, f"Tuning of {machine.host}, as read back from the host.", columns, rows)


def _noise(results: Results) -> list[Block]:
    """What the tuning achieved, if it was measured. An A/B run's rows have a side."""
    found = {row.params["stat"]: row for row in results.rows("os.noise", side=None)}
    if not (share := found.get("share")):
        return []
    text = f"A loop spinning on a measuring CPU lost {rough_number(100 * (share.value or 0))}%"
    text += " of its time" + " (suspect)" * (share.status == "suspect") + "."
    if "p99" in found and "max" in found:
        text += f" In a typical round, 99% of its gaps were within {quote(found['p99'])}"
        text += f" and the longest was {quote(found['max'])}."
    return [Paragraph(text, "OS noise.")]


def _kernel(machine: Machine, name: str) -> list[Block]:
    facts = {"Command line": machine.kernel_cmdline, **machine.mitigations}
    rows = [Row([Cell(title), Cell(text)]) for title, text in facts.items() if text]
    caption = f"Kernel command line and CPU mitigations of {machine.host}."
    return [Table(name, caption, [Column("Item"), Column("State")], rows, True)] if rows else []


def machine_blocks(
    results: Results, manifest: Manifest, brief: bool = False, tuning: bool = True
) -> list[Block]:
    """For a measured host and its server. `brief` gives no line to what is unknown."""
    pair = [(results.machine, results.notes)]
    heads = [Column(results.machine.host)]
    if results.server:
        pair.append((results.server, results.server_notes))
        heads = [Column(f"{m.host} ({role})") for (m, _), role in zip(pair, _ROLES, strict=True)]
    described = [_cells(machine, notes, manifest) for machine, notes in pair]
    blocks: list[Block] = [_description(described, heads, f"machine{results.suffix}", brief)]
    for (machine, _), role in zip(pair, _ROLES, strict=False):
        blocks += [_tuning(machine, f"tuning-{role}{results.suffix}", brief)] * tuning
        blocks += _noise(results) if tuning and role == "client" else []
        blocks += _kernel(machine, f"kernel-{role}{results.suffix}")
    return blocks
