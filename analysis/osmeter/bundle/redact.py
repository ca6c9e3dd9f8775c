"""A copy of a bundle without addresses, host and user names or serial numbers."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.limits import read_limited
from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import Manifest
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.scrubber import REDACTED, Scrubber
from osmeter.bundle.sums import summed_files, write_sums
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest

_JSON_MEMBER = re.compile(r'("(?:[^"\\\n]|\\.)*")(\s*:\s*)?')
_NAMING_KEY = re.compile(r'"(?:\w+_)?(?:host|hostname|nodename|user|serial|cookie|address)"')
_KEYS_OF_SETTINGS = ('"rw"', '"ioengine"', '"protocol"', '"fio version"')
# Any other argument's value may name a disk, a volume, a server or the machine.
_TUNING_ARGUMENT = re.compile(
    r"isolcpus|nohz\w*|rcu_\w+|irqaffinity|mitigations|\w*pstate|\w*idle\b.*|processor\..*|tsc"
    r"|clocksource|\w*hugepage\w*|\w*iommu\b.*|spec\w+|l1tf|mds|tsx\w*|retbleed|preempt|numa\w*"
    r"|cpufreq\..*|elevator|pcie_aspm|nosmt|console"
)
_PLAIN_VALUE = re.compile(r"\d{1,4}[KMG]?(?:[,-]\d{1,4})*|on|off|auto|force|[yn]", re.IGNORECASE)
_ARGUMENT = re.compile(r'([^\s=]+)=("[^"]*"|\S*)')
_SHORTEST_TELLING_VALUE = 8


def write_redacted(bundle: Bundle, folder: Path) -> None:
    """Writes the copy, sealed, into the empty `folder`. No figure changes."""
    hosts = _host_aliases(bundle)
    scrubber = Scrubber(_other_aliases(bundle, hosts) | hosts, _own_words(bundle))
    write_manifest(folder, _manifest(bundle.manifest, hosts, scrubber))
    for machine in bundle.machines.values():
        write_machine(folder, _machine(machine, hosts, scrubber))
    _write_tables(bundle, folder, hosts, scrubber)
    folders = {host_folder_name(host): alias for host, alias in hosts.items()}
    for name in summed_files(bundle.folder):
        top, *below = name.split("/")
        if top == "raw":
            parts = [scrubber.text(part) for part in below]
            target = folder.joinpath(top, folders.get(below[0], parts[0]), *parts[1:])
            target.parent.mkdir(parents=True, exist_ok=True)
            text = read_limited(bundle.folder / name).decode(errors="surrogateescape")
            target.write_bytes(_raw(text, scrubber).encode(errors="surrogateescape"))
    write_sums(folder)


def _host_aliases(bundle: Bundle) -> dict[str, str]:
    manifest = bundle.manifest
    named = [
        *manifest.clients,
        *filter(None, manifest.clients.values()),
        *bundle.machines,
        *manifest.tool_versions,
        *manifest.parameters.series,
        *(row.host for row in bundle.summary),
    ]
    hosts = list(dict.fromkeys(named))
    stem = "machine" if any(re.fullmatch(r"host-\d+", host) for host in hosts) else "host"
    return {host: f"{stem}-{number}" for number, host in enumerate(hosts, start=1)}


def _other_aliases(bundle: Bundle, hosts: dict[str, str]) -> dict[str, str]:
    aliases: dict[str, str] = {}
    for machine in bundle.machines.values():
        hidden = [machine.user, machine.disk.serial, *_telling_values(machine.kernel_cmdline or "")]
        aliases |= {text: REDACTED for text in hidden if text}
        if machine.disk.data_dir and machine.disk.data_dir.count("/") > 1:
            aliases[machine.disk.data_dir] = f"/{REDACTED}"
    for machine in bundle.machines.values():
        for name in filter(None, (machine.host, machine.hostname)):
            short = name if name[0].isdecimal() else name.partition(".")[0]
            # LVM doubles the hyphens of the host name that it puts into a volume's name.
            aliases |= dict.fromkeys([name, short, short.replace("-", "--")], hosts[machine.host])
    return aliases


def _is_telling(argument: re.Match[str]) -> bool:
    plain = _PLAIN_VALUE.fullmatch(argument[2]) and not re.search("host|user", argument[1])
    return not (plain or _TUNING_ARGUMENT.fullmatch(argument[1]))


def _telling_values(cmdline: str) -> Iterator[str]:
    """Values that are hidden on the command line, and so must be wherever else they turn up."""
    for argument in filter(_is_telling, _ARGUMENT.finditer(cmdline)):
        if len(argument[2]) >= _SHORTEST_TELLING_VALUE and not argument[2].isalpha():
            yield argument[2]


def _own_words(bundle: Bundle) -> set[str]:
    """The words that results are keyed by. A host may well be called `process` or `random`."""
    parameters = bundle.manifest.parameters
    keyed = [parameters.experiments, list(parameters.series.values()), bundle.manifest.profile]
    keyed += [[[row.metric, row.params] for row in bundle.summary]]
    keyed += [[check.against for check in bundle.checks], "header sample skipped failed audit end"]
    text = json.dumps(keyed)
    return {*re.findall(r"[\w.-]+", text), *re.findall(r"[^\W_]+", text)}


def _strings(value: Any, change: Callable[[str], str]) -> Any:
    """`value` with each string in it changed, other than keys."""
    if isinstance(value, msgspec.Struct):
        return replace(value, **_strings(msgspec.structs.asdict(value), change))
    if isinstance(value, dict):
        return {key: _strings(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _manifest(manifest: Manifest, hosts: dict[str, str], scrubber: Scrubber) -> Manifest:
    series = {hosts[host]: each for host, each in manifest.parameters.series.items()}
    versions = {hosts[host]: tools for host, tools in manifest.tool_versions.items()}
    return replace(
        manifest,
        clients={hosts[client]: peer and hosts[peer] for client, peer in manifest.clients.items()},
        parameters=replace(manifest.parameters, series=series),
        tool_versions=_strings(versions, scrubber.version),
        compiler=_strings(manifest.compiler, scrubber.version),
        flags=_strings(manifest.flags, scrubber.text),
        problems=_strings(manifest.problems, scrubber.text),
    )


def _machine(machine: Machine, hosts: dict[str, str], scrubber: Scrubber) -> Machine:
    cmdline = machine.kernel_cmdline and _ARGUMENT.sub(
        lambda a: f"{a[1]}={REDACTED}" if _is_telling(a) else a[0], machine.kernel_cmdline
    )
    scrubbed: Machine = _strings(replace(machine, kernel_cmdline=cmdline), scrubber.text)
    return replace(
        scrubbed,
        host=hosts[machine.host],
        hostname=machine.hostname and hosts[machine.host],
        user=machine.user and REDACTED,
        kernel=_strings(machine.kernel, scrubber.version),
        tools=_strings(machine.tools, scrubber.version),
        cpu=machine.cpu,
        disk=replace(scrubbed.disk, serial=machine.disk.serial and REDACTED),
        link=replace(scrubbed.link, address=_strings(machine.link.address, scrubber.name)),
    )


def _write_tables(bundle: Bundle, folder: Path, hosts: dict[str, str], scrubber: Scrubber) -> None:
    summary = (replace(r, host=hosts[r.host], note=scrubber.text(r.note)) for r in bundle.summary)
    checks = (replace(r, host=hosts[r.host], note=scrubber.text(r.note)) for r in bundle.checks)
    rounds = (replace(row, host=hosts[row.host]) for row in bundle.rounds)
    (folder / "summary.csv").write_bytes(format_rows(SummaryRow, summary))
    (folder / "checks.csv").write_bytes(format_rows(CheckRow, checks))
    (folder / "rounds.csv").write_bytes(format_rows(RoundRow, rounds))


def _raw(text: str, scrubber: Scrubber) -> str:
    """In JSON only string values change, so keys, numbers and layout stay as they were."""
    return "\n".join(
        _json_line(line, scrubber) if _is_json(line) else scrubber.text(line)
        for line in text.split("\n")
    )


def _is_json(line: str) -> bool:
    bare = _JSON_MEMBER.sub("", line)
    return not re.search(r"[^\s\[\]{},\d.eE+-]|\d\.\d+\.\d", re.sub("true|false|null", "", bare))


def _json_line(line: str, scrubber: Scrubber) -> str:
    key = ""

    def member(found: re.Match[str]) -> str:
        nonlocal key
        if found[2]:
            key = found[1]
            return found[0]
        if key in _KEYS_OF_SETTINGS:
            return found[0]
        try:
            value = json.loads(found[1], strict=False)
        except ValueError:
            return scrubber.text(found[1])
        hidden = scrubber.name(value) if _NAMING_KEY.fullmatch(key) else scrubber.text(value)
        return found[0] if hidden == value else json.dumps(hidden)

    return _JSON_MEMBER.sub(member, line)
