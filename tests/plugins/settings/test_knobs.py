import errno
import re
from pathlib import Path

import pytest

from osmeter_host.settings import quiet_system
from tests.support.fake_host import CPU
from tests.support.fake_programs import add_systemd
from tests.support.fake_roles import (
    TUNING,
    changed,
    provision,
    read_back,
)

SAMPLES = Path(__file__).parents[4] / "shared/samples/interrupts"
NO_TURBO, BOOST = f"{CPU}/intel_pstate/no_turbo", f"{CPU}/cpufreq/boost"
ACTIVE = {
    "scaling_governor": "powersave",
    "scaling_available_governors": "performance powersave",
    "energy_performance_preference": "balance_power",
}
PASSIVE = {"scaling_governor": "schedutil", "scaling_available_governors": "performance schedutil"}
# Each driver's policy files, its global files, and what turning turbo off writes.
DRIVERS = {
    "intel_pstate": (ACTIVE, {NO_TURBO: 0}, (NO_TURBO, "1")),
    "intel_cpufreq": (PASSIVE, {NO_TURBO: 0}, (NO_TURBO, "1")),
    "acpi-cpufreq": (PASSIVE, {BOOST: 1}, (BOOST, "0")),
    "amd-pstate": (PASSIVE, {BOOST: 1}, (BOOST, "0")),
    "amd-pstate-epp": ({**ACTIVE, "boost": 1}, {}, (f"{CPU}/cpufreq/policy7/boost", "0")),
}


def tune(host, *optional):
    return read_back(provision(host, [*TUNING, *optional]))


@pytest.mark.parametrize("driver", DRIVERS)
def test_turbo_and_governor_are_set_and_put_back_on_each_driver(host, driver):
    policy, shared, (switch, off) = DRIVERS[driver]
    before = host.with_policies(scaling_driver=driver, **policy).put(shared).files()
    settings = tune(host)
    assert host.read(switch) == off
    assert host.read(f"{CPU}/cpufreq/policy3/scaling_governor") == "performance"
    assert settings["turbo"].controlled
    assert settings["governor"].controlled
    assert host.restore().failures == []
    assert host.files() == before


def test_amd_with_no_boost_switch_is_not_controlled(host):
    turbo = tune(host.with_policies(**ACTIVE))["turbo"]
    assert (turbo.asked, turbo.found, turbo.controlled) == ("off", None, False)
    assert "no turbo switch" in turbo.note


def test_a_refused_value_is_reported_and_costs_no_other_knob(host):
    host.with_policies(**ACTIVE).put({NO_TURBO: 0}).refusals[NO_TURBO] = errno.EPERM
    settings = tune(host)
    assert (settings["turbo"].found, settings["turbo"].controlled) == ("on", False)
    assert "Operation not permitted" in settings["turbo"].note
    assert settings["governor"].controlled


def test_a_value_that_does_not_stick_is_caught_by_reading_back(host):
    host.put({BOOST: 1}).ignored.add(BOOST)
    turbo = tune(host)["turbo"]
    assert (turbo.found, turbo.controlled) == ("on", False)


def test_turbo_that_was_off_stays_off_after_restore(host):
    assert tune(host.put({NO_TURBO: 1}))["turbo"].controlled
    host.restore()
    assert host.read(NO_TURBO) == "1"


def test_a_driver_without_the_governor_says_what_it_has(host):
    host.with_policies(scaling_governor="ondemand", scaling_available_governors="ondemand")
    assert tune(host)["governor"].note == "the driver offers only these governors: ondemand"


def test_only_deep_idle_states_are_disabled(host):
    host.with_idle_states([0, 2, 10, 133]).put({f"{CPU}/cpu5/cpuidle/state3/disable": 1})
    before = host.files()
    assert tune(host)["deep_c_states"].controlled
    assert [host.read(p) for p in host.glob(f"{CPU}/cpu0/cpuidle/*/disable")] == list("0011")
    host.restore()
    assert host.files() == before


@pytest.mark.parametrize("refusal", [errno.EIO, errno.EPERM, errno.EACCES])
def test_interrupts_move_and_the_managed_ones_are_listed(host, refusal):
    host.with_interrupts({24: "eth0", 30: "nvme0q1", 31: "ahci"})
    host.put({"/proc/irq/31/smp_affinity_list": 4})
    host.refusals["/proc/irq/30/smp_affinity_list"] = refusal
    before = host.files()
    setting = tune(host)["irq_affinity"]
    assert (setting.found, setting.controlled) == ("0,4", True)
    assert setting.note == "cannot be moved: IRQ 30 (nvme0q1)"
    assert [host.read(p) for p in host.glob("/proc/irq/*/smp*")] == ["0,4", "0-7", "4"]
    assert not changed(provision(host, TUNING))
    assert host.restore().failures == []
    assert host.files() == before


def test_running_out_of_vectors_is_not_taken_for_a_managed_interrupt(host):
    host.with_interrupts({24: "eth0"}).refusals["/proc/irq/24/smp_affinity_list"] = errno.ENOSPC
    assert not tune(host)["irq_affinity"].controlled


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the interrupt samples are not here")
def test_a_real_arm_servers_card_is_moved_and_its_nvme_queues_are_named(bare_host):
    table = (SAMPLES / "aarch64-8cpu.txt").read_text()
    handlers = dict(re.findall(r"^ *(\d+):.* (\S+) *$", table, re.MULTILINE))
    host = bare_host.with_cores([(cpu,) for cpu in range(8)]).with_interrupts(handlers)
    managed = [number for number, name in handlers.items() if name.startswith("nvme")]
    host.refusals = {f"/proc/irq/{number}/smp_affinity_list": errno.EIO for number in managed}
    assert re.findall(r"(\d+) \(nvme", tune(host)["irq_affinity"].note) == managed != []
    assert host.read("/proc/irq/60/smp_affinity_list") == "0"


def test_one_core_gets_neither_moved_interrupts_nor_unthrottled_priority(bare_host):
    host = bare_host.with_cores([(0, 1)]).with_interrupts({24: "eth0"})
    before = host.put({"/proc/sys/kernel/sched_rt_runtime_us": 950000}).files()
    settings = tune(host, "realtime")
    for name in ("isolcpus", "irq_affinity", "realtime"):
        assert not settings[name].controlled
        assert "one core" in settings[name].note
    assert host.files() == before


def test_the_optional_knobs_are_set_only_while_they_are_asked_for(host):
    host.put({"/proc/sys/kernel/sched_rt_runtime_us": 900000})
    assert tune(host)["smt"].found == "on"
    results = provision(host, [*TUNING, "smt", "realtime"])
    assert (results["irq_affinity"]["cpus"], host.cpus()) == ([1, 2, 3], [0, 1, 2, 3])
    assert host.read("/proc/sys/kernel/sched_rt_runtime_us") == "-1"
    assert tune(host)["smt"].found == "on"
    assert host.read("/proc/sys/kernel/sched_rt_runtime_us") == "900000"


def test_only_the_services_that_ran_are_started_again(host):
    before = {
        "irqbalance.service": "active",
        "apt-daily.timer": "active",
        "apt-daily-upgrade.timer": "inactive",
    }
    states = add_systemd(host, dict(before))
    assert tune(host)["update_timers"].controlled
    assert set(states.values()) == {"inactive"}
    host.restore()
    assert states == before


def test_an_update_in_progress_is_never_stopped(host, monkeypatch):
    monkeypatch.setattr(quiet_system, "UPDATE_WAIT_S", 0)
    states = add_systemd(host, {"dnf-automatic.service": "activating"})
    assert "dnf-automatic.service was still running" in tune(host)["update_timers"].note
    assert states == {"dnf-automatic.service": "activating"}


def test_numa_balancing_is_turned_off_where_the_kernel_has_it(host):
    assert tune(host)["numa_balancing"].asked is None
    switch = "/proc/sys/kernel/numa_balancing"
    assert tune(host.put({switch: 3}))["numa_balancing"].controlled
    assert host.read(switch) == "0"
    host.restore()
    assert host.read(switch) == "3"


def test_a_large_servers_hundreds_of_managed_interrupts_are_listed_as_ranges(host):
    queues = {100 + n: f"nvme0q{n}" for n in range(1, 129)} | {2: "cascade"}
    host.with_interrupts(queues)
    host.refusals = {f"/proc/irq/{number}/smp_affinity_list": errno.EIO for number in queues}
    note = tune(host)["irq_affinity"].note
    assert note == "cannot be moved: IRQ 2 (cascade), 101-228 (nvme0q1 to nvme0q128)"


def test_a_knob_that_does_not_take_is_a_warning_at_once(host):
    host.with_policies(**ACTIVE).put({BOOST: 1}).ignored.add(BOOST)
    results = provision(host, TUNING)
    assert results["turbo"]["notices"] == ["turbo was not set: it did not take the value"]
    assert results["governor"]["notices"] == []
