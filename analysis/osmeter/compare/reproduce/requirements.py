"""What running a bundle again needs, and how long it takes."""

from collections.abc import Iterator

from osmeter.bundle.machine import Machine
from osmeter.catalog import estimate
from osmeter.catalog.custom_series import series_in_place
from osmeter.catalog.discovery import specs
from osmeter.catalog.spec import PROFILES
from osmeter.catalog.user_experiments import code_sha256
from osmeter.compare.differences import Setup
from osmeter.compare.reproduce.settings import RunSettings
from osmeter.run.review import uses_server
from osmeter.units import format_duration, format_size


def describe_requirements(settings: RunSettings, theirs: Setup) -> list[str]:
    with series_in_place(settings.series, settings.profile):
        return _requirements(settings, theirs)


def _requirements(settings: RunSettings, theirs: Setup) -> list[str]:
    chosen = [specs()[name] for name in settings.experiments]
    which = "every experiment" if len(chosen) == len(specs()) else ", ".join(settings.experiments)
    limit = settings.cache_limit_bytes
    seconds = sum(estimate.seconds(s.name, settings.profile, theirs.machine, limit) for s in chosen)
    limited = f", with a cache limit of {format_size(limit)}" if limit else ""
    return [
        f"It runs the {settings.profile} profile with seed {settings.seed}{limited}: {which}.",
        *(f"It takes their own series or rounds for {name}." for name in settings.series),
        f"Measuring takes about {format_duration(seconds)}, besides preparing the hosts.",
        "For comparable figures it needs:",
        *(f"  - {need}" for need in _needs(settings, theirs)),
        *_warnings(settings, theirs),
    ]


def _listed(*facts: object) -> str:
    return ", ".join(str(fact) for fact in facts if fact)


def _needs(settings: RunSettings, theirs: Setup) -> Iterator[str]:
    machine, disk, link = theirs.machine, theirs.machine.disk, theirs.machine.link
    needs = [need for name in settings.experiments for need in specs()[name].needs]
    platform = {None: "", "none": "bare metal"}.get(machine.virtualization, "a guest or container")
    is_linux = machine.kernel_name == "Linux"
    yield f"A {'Linux host' if is_linux else 'machine'} like theirs: " + _listed(
        not is_linux and machine.os,
        machine.architecture,
        machine.cpu.model,
        machine.measuring_cpus and f"{len(machine.measuring_cpus)} CPU(s) to measure on",
        machine.memory.total_bytes and f"{format_size(machine.memory.total_bytes)} of memory",
        platform,
        machine.kernel and f"kernel {machine.kernel}",
    )
    if "data_dir" in needs:
        medium = {None: "", True: "rotating", False: "solid state"}[disk.rotational]
        like = _listed(disk.model, medium, disk.bus, disk.filesystem) or "not recorded"
        yield f"A folder on a local disk (--data-dir){_space(settings, machine)}. Theirs: {like}"
    if uses_server(needs) and theirs.server:
        speed = link.speed_bits_per_s and f"{link.speed_bits_per_s / 1e9:g} Gb/s"
        root = ", with root on both for NFS" if "nfs" in needs else ""
        like = _listed(speed, link.mtu and f"MTU {link.mtu}") or "not recorded"
        yield f"A server{root}, or the remote rows are skipped. Their link: {like}"
    if tuned := [setting.name for setting in machine.tuning if setting.controlled]:
        yield (
            f"Root, to tune as they did ({', '.join(tuned)}). Your inventory decides that: "
            "no setting or kernel argument is taken from a bundle"
        )


def _space(settings: RunSettings, machine: Machine) -> str:
    on_disk = [name for name in settings.experiments if "data_dir" in specs()[name].needs]
    needed = estimate.space_bytes(settings.profile, on_disk, machine, settings.cache_limit_bytes)
    return f", with room for {format_size(needed)} of test files" if needed else ""


def _warnings(settings: RunSettings, theirs: Setup) -> Iterator[str]:
    manifest = theirs.manifest
    versions = manifest.method_versions
    if changed := [n for n in settings.experiments if versions.get(n) != specs()[n].method_version]:
        yield f"The method of {', '.join(changed)} has changed, so those rows are not comparable."
    for name, own in manifest.user_experiments.items():
        if name in settings.experiments:
            same = "the same as" if code_sha256(name) == own.sha256 else "not the same as"
            yield f"The code in your folder of {name} is {same} theirs."
    if manifest.parameters.rounds_per_pass != PROFILES[settings.profile]:
        yield "Their run had a different number of rounds from this version of the profile."
    if not manifest.complete:
        yield "Their run is incomplete, so some rows have nothing to be compared with."
