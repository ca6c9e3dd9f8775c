import subprocess

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from osmeter_host.host import Host
from tests.support.fake_host import CPU
from tests.support.fake_roles import task, tools_named


def describe(host, **arguments):
    return {"host": "name", **task(host, "facts", **{"cpus": [], **arguments})["machine"]}


def test_this_machine_fits_the_schema_and_agrees_with_getconf(tmp_path):
    described = describe(Host(), data_dir=str(tmp_path))
    machine = msgspec.convert(described, Machine)
    assert set(described) == set(Machine.__struct_fields__)
    online, pages = (
        int(subprocess.check_output(["getconf", name]))
        for name in ("_NPROCESSORS_ONLN", "_PHYS_PAGES")
    )
    assert machine.cpu.logical_cpus == online
    assert machine.memory.total_bytes == pages * machine.memory.page_bytes
    assert not any(setting.controlled for setting in machine.tuning)


def test_what_a_host_does_not_tell_stays_unknown(bare_host):
    described = describe(bare_host, data_dir="/data", tools=tools_named("fio"))
    machine = msgspec.convert(described, Machine)
    assert (machine.cpu.model, machine.cpu.cores, machine.virtualization) == (None, None, None)
    assert (machine.memory.total_bytes, machine.memory.kind, machine.tools) == (None, None, {})
    assert (machine.disk.filesystem, machine.link.interface) == (None, None)


def test_each_knob_is_told_as_it_is_now(host):
    task(host.put({f"{CPU}/cpufreq/boost": 1}), "setting", name="turbo")
    tuning = describe(host.put({f"{CPU}/cpufreq/boost": 1}))["tuning"]
    assert {each["name"]: each["found"] for each in tuning}["turbo"] == "on"


def test_cpus_that_went_offline_are_not_measured_on(host):
    task(host, "setting", name="smt")
    assert describe(host, cpus=[1, 2, 5, 6])["measuring_cpus"] == [1, 2]


@pytest.mark.parametrize("tuned", [True, False])
def test_a_host_that_was_provisioned_earlier_is_measured_on_its_isolated_cpus(host, tuned):
    result = task(host.put({f"{CPU}/isolated": "3,7"}), "facts", cpus=[], tuned=tuned)
    assert result["cpus_are_chosen"] == tuned
    assert (result["machine"]["measuring_cpus"] == [3, 7]) == tuned
