"""A copy of a bundle that holds only what is known to be fit to publish."""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from osmeter.bundle.allowlist import Allowlist, source_allowlist
from osmeter.bundle.cmdline import public_arguments
from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.limits import read_limited
from osmeter.bundle.machine import Setting
from osmeter.bundle.manifest import AB
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.scrubber import REDACTED, Scrubber, version
from osmeter.bundle.sums import summed_files, write_sums
from osmeter.bundle.sysctls import public_assignment, public_value
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest

# Text in any other field of the manifest or a machine stays only if it is all osmeter's own words.
_FIELDS = {
    "public": """
        Manifest.version Manifest.method_versions Manifest.source_commit Manifest.binary_sha256
        Manifest.source_sha256 Manifest.user_experiments UserExperiment.sha256
        Parameters.requested Parameters.rounds Request.series
        Manifest.lock_revision Manifest.profile Manifest.started Manifest.finished
        Parameters.experiments Parameters.series Parameters.extra_passes ExtraPasses.visit_ms
        Machine.architecture Machine.system
        Machine.virtualization Machine.os Machine.os_family Machine.clocksource Machine.mitigations
        Cpu.model Cpu.vendor Cpu.microcode Cpu.tlb Cpu.flags Cache.kind Memory.kind
        Memory.transparent_huge_pages Disk.filesystem Disk.model Disk.bus Disk.scheduler
        Link.driver Link.model AB.kind Manifest.kit Machine.kernel_name""",
    "version": "Manifest.compiler Manifest.tool_versions Machine.kernel Machine.tools",
    "message": "Manifest.flags Manifest.problems Setting.asked Setting.found Setting.note",
    "spec": "UserExperiment.spec",
    "arguments": "Machine.kernel_cmdline",
    "sysctl": "Machine.sysctls",
    "host": "Manifest.clients Machine.host Machine.hostname",
    "private": "Machine.user Disk.data_dir Disk.serial",
}
_KINDS = {name: kind for kind, names in _FIELDS.items() for name in names.split()}
_CHANGE_KINDS = {"kernel-arg": "arguments", "kernel": "version", "sysctl": "assignment"}
# In a user's spec these are prose, as is any text with a space. The rest names keys and counters.
_PROSE = {("spec", key): "message" for key in ("title", "method", "label", "names", "otherwise")}
_KEYED_BY_HOST = (
    "Manifest.clients",
    "Manifest.tool_versions",
    "Parameters.series",
    "Parameters.extra_passes",
)

# Text under any other key of a raw file is treated as a message.
_RAW_KINDS = {
    **dict.fromkeys(['"filesystem"', '"architecture"', '"system"'], "public"),
    '"kernel"': "kernel",
    **dict.fromkeys(['"version"', '"fio version"', '"wine"'], "version"),
    '"system_info"': "private",
}
_JSON_MEMBER = re.compile(r'("(?:[^"\\\n]|\\.)*")(\s*:\s*)?')
_COUNTED = re.compile(r"(?:pass|round)?\d{1,4}|jsonl?|txt")

Rules = dict[str, Callable[[str], str]]


def write_redacted(bundle: Bundle, folder: Path) -> None:
    """Writes the copy, sealed, into the empty `folder`. No figure changes."""
    hosts, words = _host_aliases(bundle), source_allowlist().learn(_keys_of_results(bundle))
    paths = [name.split("/") for name in summed_files(bundle.folder) if name.startswith("raw/")]
    files = _file_aliases([part for path in paths for part in path[1:]], words)
    aliases = _other_aliases(bundle, hosts) | hosts
    scrubber = Scrubber(words.learn(files.values()), aliases)
    rules: Rules = {
        "public": str,
        "version": version,
        # A release of Linux in the proof of an A/B run, and elsewhere the name of a memory loop.
        "kernel": lambda text: version(text) if text[:1].isdigit() else text,
        "message": cache(lambda text: files.get(text) or scrubber.message(text)),
        "spec": lambda text: scrubber.message(text) if " " in text else text,
        "arguments": public_arguments,
        "sysctl": public_value,
        "assignment": partial(public_assignment, bundle.machines.values()),
        "host": lambda name: aliases.get(name, REDACTED),
        "private": lambda _: REDACTED,
        "undeclared": scrubber.value,
    }
    # A placeholder would make unrelated runs seem to share a label.
    write_manifest(folder, _redacted(replace(bundle.manifest, label=None), rules))
    for machine in bundle.machines.values():
        write_machine(folder, _redacted(machine, rules))
    _write_tables(bundle, folder, hosts, rules["message"])
    folders = files | {host_folder_name(host): alias for host, alias in hosts.items()}
    for top, first, *below in paths:
        target = folder.joinpath(top, folders[first], *(files[part] for part in below))
        target.parent.mkdir(parents=True, exist_ok=True)
        text = read_limited(bundle.folder.joinpath(top, first, *below)).decode(errors="replace")
        target.write_bytes(_raw(text, rules).encode())
    write_sums(folder)


def _host_aliases(bundle: Bundle) -> dict[str, str]:
    manifest = bundle.manifest
    named = [
        *manifest.clients,
        *filter(None, manifest.clients.values()),
        *bundle.machines,
        *manifest.tool_versions,
        *manifest.parameters.series,
        *manifest.parameters.extra_passes,
        *(row.host for row in bundle.summary),
    ]
    hosts = list(dict.fromkeys(named))
    stem = "machine" if any(re.fullmatch(r"host-\d+", host) for host in hosts) else "host"
    return {host: f"{stem}-{number}" for number, host in enumerate(hosts, start=1)}


def _other_aliases(bundle: Bundle, hosts: dict[str, str]) -> dict[str, str]:
    """A name might pass for one of osmeter's words, or for a number."""
    machines = bundle.machines.values()
    hidden = {text: REDACTED for m in machines for text in (m.user, m.disk.serial) if text}
    return hidden | {m.hostname: hosts[m.host] for m in machines if m.hostname}


def _keys_of_results(bundle: Bundle) -> list[str]:
    """An earlier release's experiments and series may be gone from this one's source."""
    parameters = bundle.manifest.parameters
    params = [*parameters.series.values(), *(row.params for row in bundle.summary)]
    return [*parameters.experiments, json.dumps(params), *(row.metric for row in bundle.summary)]


def _file_aliases(names: list[str], words: Allowlist) -> dict[str, str]:
    def is_own(name: str) -> bool:
        return all(part in words.alone or _COUNTED.fullmatch(part) for part in name.split("."))

    numbered = enumerate(dict.fromkeys(names), start=1)
    return {name: name if is_own(name) else f"{REDACTED}-{number}" for number, name in numbered}


def _redacted(value: Any, rules: Rules, kind: str = "undeclared") -> Any:
    if isinstance(value, msgspec.Struct):
        fields = {name: _field(value, name, rules) for name in value.__struct_fields__}
        return replace(value, **fields)
    if isinstance(value, dict):
        of_keys = kind if kind == "undeclared" else "public"
        return {
            _redacted(k, rules, of_keys): _redacted(v, rules, _PROSE.get((kind, k), kind))
            for k, v in value.items()
        }
    if isinstance(value, list | tuple | set | frozenset):
        return [_redacted(item, rules, kind) for item in value]
    return rules[kind](value) if value and isinstance(value, str) else value


def _field(owner: msgspec.Struct, name: str, rules: Rules) -> Any:
    field = f"{type(owner).__name__}.{name}"
    kind = _KINDS.get(field, "undeclared")
    if isinstance(owner, Setting) and owner.name == "kernel_args" and name in ("asked", "found"):
        kind = "arguments"
    if isinstance(owner, AB) and name == "value":
        kind = _CHANGE_KINDS.get(owner.kind, kind)
    value = _redacted(getattr(owner, name), rules, kind)
    return {rules["host"](k): v for k, v in value.items()} if field in _KEYED_BY_HOST else value


def _write_tables(
    bundle: Bundle, folder: Path, hosts: dict[str, str], message: Callable[[str], str]
) -> None:
    summary = (replace(r, host=hosts[r.host], note=message(r.note)) for r in bundle.summary)
    checks = (replace(r, host=hosts[r.host], note=message(r.note)) for r in bundle.checks)
    rounds = (replace(row, host=hosts[row.host]) for row in bundle.rounds)
    (folder / "summary.csv").write_bytes(format_rows(SummaryRow, summary))
    (folder / "checks.csv").write_bytes(format_rows(CheckRow, checks))
    (folder / "rounds.csv").write_bytes(format_rows(RoundRow, rounds))


def _raw(text: str, rules: Rules) -> str:
    """In JSON only string values change, so keys, numbers and layout stay as they were."""
    return "\n".join(
        _json_line(line, rules) if _is_json(line) else rules["message"](line)
        for line in text.split("\n")
    )


def _is_json(line: str) -> bool:
    bare = re.sub(
        r"true|false|null|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", "", _JSON_MEMBER.sub("", line)
    )
    return not re.search(r"[^\s\[\]{},]", bare)


def _json_line(line: str, rules: Rules) -> str:
    key = ""

    def member(found: re.Match[str]) -> str:
        nonlocal key
        if found[2]:
            key = found[1]
            # A tool that complains of a file may put its name, in quotes, before a colon.
            if re.fullmatch(r'"(?:[\w ><=]+|[\d.]+)"', key, re.ASCII):
                return found[0]
        try:
            value = json.loads(found[1], strict=False)
        except ValueError:
            value = found[1]
        kept = rules[_RAW_KINDS.get(key, "message")](value)
        return found[0] if kept == value else json.dumps(kept) + (found[2] or "")

    return _JSON_MEMBER.sub(member, line)
