"""One story on fresh guests: --check, a tuned run, a second provisioning, and the restore.

Each stage is a fixture that starts from the snapshot of the stage before. With LAB_REUSE=1 the
tuned run of an earlier pass is kept, so that what follows it can be tried again in minutes.
"""

import os
import re

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, GUESTS, SERVER, SLOW_DIR, SLOW_READS_PER_SECOND
from osmeter.derive.verify import verify
from osmeter_host.cpu_list import format_list
from tests.support.guest_state import RESTORED, differences, read_states
from tests.support.lab_commands import Rehearsal, matching, new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(3600)]

EXPERIMENTS = "page_fault,file_read,remote_read"
USERS_ARGUMENT = "transparent_hugepage=madvise"
LINK_INTERVAL_MS = 50
TRUE_LATENCY_NS = 1e9 / SLOW_READS_PER_SECOND
# Each guest's first core is left to the system, and its second is isolated.
HOUSEKEEPING = {CLIENT: "0-1", SERVER: "0"}
ISOLATED = {CLIENT: "2-3", SERVER: "1"}
each_guest = pytest.mark.parametrize("guest", GUESTS, ids=lambda guest: guest.group)


@pytest.fixture(scope="module")
def before(guests):
    bed.up()
    return read_states()


@pytest.fixture(scope="module")
def tuned_run(before):
    if os.environ.get("LAB_REUSE") and bed.has_snapshot("tuned"):
        return Rehearsal("tuned")
    bed.up()
    bed.pace_link(LINK_INTERVAL_MS)
    arguments = ["--profile", "quick", "--only", EXPERIMENTS, "--data-dir", SLOW_DIR]
    variables = {"osmeter_keep_tuned": True, "osmeter_kernel_args": USERS_ARGUMENT}
    run = new_rehearsal("tuned").run("osmeter", "run", *arguments, **variables)
    bed.save("tuned")
    return run


@pytest.fixture(scope="module")
def bundle(tuned_run):
    with tuned_run.bundle() as opened:
        yield opened


@pytest.fixture(scope="module")
def tuned(tuned_run):
    bed.up("tuned")
    return read_states()


@pytest.fixture(scope="module")
def provisioned_twice(tuned):
    """On the hosts that were kept tuned. Returns both outputs, and a look at the server."""
    bed.up("tuned")
    variables = {"osmeter_only": "remote_read", "osmeter_kernel_args": USERS_ARGUMENT}
    command = ("ansible-playbook", "run-all.yml", "--tags", "provision")
    outputs = [new_rehearsal(f"provision-{n}").run(*command, **variables).output for n in (1, 2)]
    listing = access.shell(SERVER, "ufw status verbose; exportfs -s")
    bed.save("provisioned")
    return outputs, listing


@pytest.fixture(scope="module")
def restored(provisioned_twice):
    bed.up("provisioned")
    new_rehearsal("restore").run("ansible-playbook", "run-all.yml", "--tags", "restore")
    return read_states()


def changes(output):
    return [int(count) for count in re.findall(r" : ok=\d+ +changed=(\d+)", output)]


def setting(bundle, guest, name):
    (found,) = (each for each in bundle.machines[guest.name].tuning if each.name == name)
    return found


def checks_against(bundle, against, metric, **params):
    found = [c for c in matching(bundle.checks, metric, **params) if c.against == against]
    assert found, f"no check of {metric} against {against}"
    return found


def test_check_mode_foretells_the_changes_and_makes_none(before):
    bed.up()
    run = new_rehearsal("check").run("ansible-playbook", "run-all.yml", "--check", "--diff")
    assert re.search(r"^\+.*isolcpus=", run.output, re.MULTILINE)
    assert "\n+irqbalance: " in run.output
    assert differences(before, read_states()) == []


def test_a_role_works_alone_and_restore_undoes_it(before):
    bed.up()
    own = ("ansible-playbook", "tests/lab/own_playbook.yml")
    assert changes(new_rehearsal("role-alone").run(*own, "--tags", "tune").output) == [2]
    changed = differences(before, read_states(), ["irq masks", "running services"])
    assert f"{CLIENT.name}: running services: - irqbalance.service active" in changed
    assert any("irq masks" in line for line in changed)
    new_rehearsal("restore-alone").run(*own, "--tags", "restore")
    assert differences(before, read_states(), RESTORED) == []


def test_the_bundle_is_complete_and_verifies(tuned_run, bundle):
    assert bundle.manifest.complete
    assert [row for row in bundle.summary if row.status in ("failed", "skipped")] == []
    assert (bundle.folder / "report" / "index.html").exists()
    assert "The tables follow from the raw data." in verify(tuned_run.bundle_path)


@each_guest
def test_isolcpus_is_live_despite_the_providers_drop_in(guest, before, tuned, bundle):
    (old,), (new,) = before[guest]["command line"], tuned[guest]["command line"]
    added, users = sorted(set(new.split()) - set(old.split()))
    assert users == USERS_ARGUMENT
    assert re.fullmatch(f"isolcpus=([a-z_]+,)*{ISOLATED[guest]}", added)
    assert set(old.split()) < set(new.split())
    assert f"isolated:{ISOLATED[guest]}" in tuned[guest]["kernel settings"]
    assert bundle.machines[guest.name].kernel_cmdline == new
    assert setting(bundle, guest, "isolcpus").controlled
    assert format_list(bundle.machines[guest.name].measuring_cpus) == ISOLATED[guest]
    assert setting(bundle, guest, "kernel_args").controlled


@each_guest
def test_each_irq_is_moved_or_listed_as_unmovable(guest, tuned, bundle):
    masks = re.findall(r"/(\d+)/smp_affinity_list:(\S+)", "\n".join(tuned[guest]["irq masks"]))
    strays = {irq for irq, cpus in masks if cpus not in (HOUSEKEEPING[guest], *HOUSEKEEPING[guest])}
    listed = set(re.findall(r"(?:IRQ|,) (\d+)", setting(bundle, guest, "irq_affinity").note))
    assert 0 < len(strays) < len(masks) / 2
    assert listed == strays
    accepting = f"""for irq in {" ".join(strays)}; do
        if echo 0 2>/dev/null >/proc/irq/$irq/smp_affinity_list; then echo $irq; fi; done"""
    assert access.shell(guest, accepting) == ""


@each_guest
def test_irqbalance_and_the_update_timers_are_paused(guest, before, tuned):
    stopped = before[guest]["running services"] - tuned[guest]["running services"]
    units = {"irqbalance.service", "apt-daily.timer", "apt-daily-upgrade.timer"}
    assert {line.split()[0] for line in stopped} == units


def test_what_the_guest_cannot_set_is_recorded_as_not_controlled(bundle):
    for name in ("turbo", "governor"):
        assert not setting(bundle, CLIENT, name).controlled
        assert setting(bundle, CLIENT, name).note


def test_the_kernel_counts_one_nfs_read_for_each_block(bundle):
    rows = matching(bundle.summary, "file.read", where="remote")
    counts = checks_against(bundle, "read_requests", "file.read", where="remote")
    assert {row.params["server_cache"] for row in rows} == {"cold", "warm"}
    assert [(check.verdict, check.ratio) for check in counts] == [("pass", 1)] * len(rows)


def test_the_nfs_servers_disk_is_read_when_its_cache_is_cold(bundle):
    cold = {"where": "remote", "server_cache": "cold"}
    checks = checks_against(bundle, "server_device_bytes", "file.read", **cold)
    assert {check.verdict for check in checks} == {"pass"}


def test_fio_confirms_the_nfs_reads(bundle):
    checks = checks_against(bundle, "fio", "file.read", where="remote")
    assert {check.verdict for check in checks} == {"pass"}, checks


def test_a_paced_link_is_found_at_its_true_latency(bundle):
    for row in matching(bundle.summary, "file.read", where="remote"):
        assert row.value == pytest.approx(LINK_INTERVAL_MS * 1e6, rel=0.10), row


@pytest.mark.parametrize(
    ("metric", "params"),
    [("file.read", {"where": "local"}), ("page_fault", {"kind": "major"})],
    ids=["read", "fault"],
)
def test_a_throttled_disk_is_found_at_its_true_latency(metric, params, bundle):
    for row in matching(bundle.summary, metric, **params):
        assert row.value == pytest.approx(TRUE_LATENCY_NS, rel=0.10), row
        assert row.status == "ok", row


def test_keeping_the_tuning_keeps_nothing_else(before, tuned):
    readings = ["exports", "mounts", "firewall", "listening ports", "our processes", "slow disk"]
    assert differences(before, tuned, readings) == []


def test_a_host_undoes_its_runtime_tuning_with_no_controller(before, tuned):
    bed.up("tuned")
    bed.on_both(lambda guest: access.shell(guest, "/var/lib/osmeter/replay"))
    state = read_states()
    # Its kernel arguments stay, and systemd starts no irqbalance where they leave it one CPU.
    one_cpu = [f"{SERVER.name}: running services: - irqbalance.service active"]
    assert differences(before, state, ["running services"]) == one_cpu
    assert differences(tuned, state, ["irq masks"]) != []
    assert differences(tuned, state, ["grub files", "boot"]) == []


def test_a_second_provisioning_changes_nothing(provisioned_twice):
    (first, second), _ = provisioned_twice
    assert min(changes(first)) > 0
    assert changes(second) == [0, 0]
    assert not re.search(r"Reboot with the new.*\nchanged", first)


def test_the_export_and_the_ports_are_open_to_the_client_alone(provisioned_twice):
    _, listing = provisioned_twice
    assert "Default: deny (incoming)" in listing
    rules = re.findall(r"([\d,]+)/tcp +ALLOW IN +(\S+)", listing)
    assert [source for ports, source in rules if ports != "22"] == [CLIENT.address]
    ((client, options),) = re.findall(r"/export\s+(\S+)\((\S+)\)", listing)
    assert client == CLIENT.address
    assert {"ro", "root_squash"} <= set(options.split(","))


@pytest.mark.parametrize("reading", RESTORED)
def test_restore_leaves_no_difference_from_before(reading, before, restored):
    assert differences(before, restored, [reading]) == []
