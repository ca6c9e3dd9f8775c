"""What --tags and --skip-tags leave of a run. Whatever is left works, or is refused."""

from osmeter.errors import BadInput, unknown_choice
from osmeter.run.state import Purpose

# The settings that each role of provision.yml makes, in osmeter_host/settings.
TUNING = {
    "isolcpus": ["isolcpus", "kernel_args"],
    "irq_affinity": ["irqbalance", "irq_affinity"],
    "cpu_frequency": ["turbo", "governor", "deep_c_states"],
    "quiet_system": ["update_timers", "numa_balancing", "realtime", "smt"],
}
ACCESS = {
    "firewall": ["firewall"],
    "nfs_export": ["nfs_package", "nfs_export"],
    "nfs_mount": ["nfs_mount"],
}
SETTINGS = {"bench_tools": ["packages"], **TUNING, **ACCESS}
_MEASURE = {"measure", "benchmark"}
# Each role or stage is a tag, and has these others too.
OTHER_TAGS = {
    "preflight": {"always"},
    "build": _MEASURE,
    "host_lock": {"always"},
    **{role: {"provision"} | (_MEASURE if role in ACCESS else set()) for role in SETTINGS},
    "machine_facts": _MEASURE,
    "benchmark": _MEASURE,
    "collect": {"always"},
    "restore": set(),
}


def select(tags: list[str], skip_tags: list[str]) -> tuple[Purpose, list[str]]:
    """The run's purpose, and its roles and stages."""
    known = sorted({*OTHER_TAGS, "provision", "measure"})
    for tag in {*tags, *skip_tags} - {*known, "all", "always", "tagged", "never"}:
        raise unknown_choice("tag", tag, known)
    wanted = {*tags, "always"}
    roles = [
        role
        for role, others in OTHER_TAGS.items()
        if wanted & {role, *others, "all", "tagged"} and {role, *others}.isdisjoint(skip_tags)
    ]
    needed = {"host_lock", "collect", *(["build", "machine_facts"] * ("benchmark" in roles))}
    for role in sorted(needed - set(roles)):
        raise BadInput(f"The other stages need {role}. Take it out of --skip-tags.")
    if "benchmark" in roles:
        return "run", roles
    if {*SETTINGS, "build", "machine_facts"} & set(roles):
        return "provision", roles
    return "restore" if "restore" in roles or "collect" in tags else "doctor", roles
