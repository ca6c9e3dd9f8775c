"""What Ansible expects of osmeter_setting and osmeter_cmdline, and each knob's own switch."""

import re

import pytest

from osmeter_host.settings.steps import KNOBS, STEPS
from tests.support.fake_host import CPU
from tests.support.fake_programs import add_grub, add_nfs, add_packages, add_systemd, add_ufw
from tests.support.fake_roles import TUNING, provision, read_back, task, tools_named

ARGUMENTS = {
    "tools": tools_named("fio"),
    "data_dir": "/var/lib",
    "address": "192.0.2.2",
    "mount_from": "192.0.2.3",
    "export_to": ["192.0.2.1"],
    "open_ports": {"192.0.2.1": [5300]},
}
CMDLINE = {"isolate": True, "turbo_off": False, "reboot": True}
ISOLATION = "isolcpus=managed_irq,domain,1-3,5-7"


@pytest.fixture
def state(host):
    """Gives the host something for every setting to change; returns a reader of its state."""
    host.with_interrupts({24: "eth0"}).with_idle_states([0, 50])
    host.with_policies(scaling_governor="powersave").put({f"{CPU}/cpufreq/boost": 1})
    host.put({"/proc/sys/kernel/numa_balancing": 1, "/proc/sys/kernel/sched_rt_runtime_us": 950})
    add_grub(host)
    add_nfs(host)
    running = dict.fromkeys(["irqbalance.service", "apt-daily.timer"], "active")
    units = add_systemd(host, {**running, "nfs-server.service": "inactive"})
    packages = add_packages(host, "apt-get", {"fio": "fio", "nfs-kernel-server": "exportfs"})
    rules = add_ufw(host)
    return lambda: (host.files(), dict(units), set(packages), list(rules))


@pytest.mark.parametrize("name", STEPS)
def test_check_mode_foretells_a_change_that_is_then_made_once(host, state, name):
    if name == "nfs_package":
        del host.programs["exportfs"]
    before = state()
    foretold = task(host, "setting", name=name, check_mode=True, **ARGUMENTS)
    assert state() == before
    first = task(host, "setting", name=name, **ARGUMENTS)
    assert (foretold["changed"], first["changed"], first["problem"]) == (True, True, "")
    assert foretold["diff"] == first["diff"]
    assert first["diff"]["before"] != first["diff"]["after"]
    after = state()
    for check_mode in (True, False):
        assert not task(host, "setting", name=name, check_mode=check_mode, **ARGUMENTS)["changed"]
    assert state() == after != before


@pytest.mark.parametrize("name", [knob.name for knob in KNOBS])
def test_a_knob_that_is_switched_off_is_left_alone_or_put_back(host, state, name):
    def switch_off(**options):
        return task(host, "setting", name=name, enabled=False, **options)["changed"]

    before = state()
    assert (switch_off(), state()) == (False, before)
    task(host, "setting", name=name)
    tuned = state()
    assert (switch_off(check_mode=True), state()) == (True, tuned)
    assert (switch_off(), state()) == (True, before)


@pytest.mark.parametrize("name", [name for name in TUNING if name != "kernel_args"])
def test_switching_one_knob_off_on_a_tuned_host_costs_no_other(host, state, name):
    untuned = read_back(provision(host, ["kernel_args"]))
    provision(host, TUNING, reboot=True)
    settings = read_back(provision(host, [each for each in TUNING if each != name], reboot=True))
    assert settings[name] == untuned[name]
    controlled = {each for each, setting in settings.items() if setting.controlled}
    assert controlled == set(TUNING) - {name, "kernel_args"}


def test_check_mode_shows_the_new_kernel_command_line_and_asks_for_no_reboot(host, state):
    before, old = state(), host.read("/proc/cmdline")
    result = task(host, "cmdline", check_mode=True, **CMDLINE)
    assert (result["changed"], result["reboot_needed"], "report" in result) == (True, False, False)
    assert result["diff"] == {
        "before": f"kernel command line: {old}\n",
        "after": f"kernel command line: {old} {ISOLATION}\n",
    }
    assert task(host, "cmdline", check_mode=True, read_back="", **CMDLINE)["notices"] == []
    assert state() == before


def test_the_users_arguments_need_no_isolation(host, state):
    settings = read_back(provision(host, ["kernel_args"], kernel_args="nosmt", reboot=True))
    assert (settings["kernel_args"].controlled, settings["isolcpus"].found) == (True, "none")


def test_a_kernel_command_line_that_cannot_be_set_is_a_warning(host, state):
    assert provision(host, TUNING)["isolcpus"]["notices"] == [
        "isolcpus was not set: it needs a reboot, and osmeter_reboot is false"
    ]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("lock", {"state": "acquired"}),
        ("copy", {"content": "AAAA"}),
        ("peer", {"peers": [{"port": 5300}]}),
        ("measure", {"step": {}, "plan": "plan", "settings": [], "link": {}}),
    ],
)
def test_check_mode_takes_no_lock_and_starts_nothing(host, name, arguments):
    before = host.files()
    assert task(host, name, check_mode=True, **arguments).get("changed", False) == (name != "lock")
    assert host.files() == before


def test_a_knob_is_put_back_on_the_threads_that_smt_off_hides(host, state, monkeypatch):
    def read_bytes(name, read=host.read_bytes):
        policy = re.search(r"/policy(\d)/", name)
        return None if policy and int(policy[1]) not in host.cpus() else read(name)

    monkeypatch.setattr(host, "read_bytes", read_bytes)
    before = state()
    provision(host, ["kernel_args", "governor", "smt"])
    assert read_back(provision(host, ["kernel_args", "smt"]))["smt"].controlled
    host.restore()
    assert state() == before
