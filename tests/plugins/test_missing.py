import errno
import os

import pytest

from osmeter_host.missing import find_missing
from osmeter_host.request import Request
from tests.support.fake_programs import add_nfs, add_packages
from tests.support.fake_roles import (
    TUNING,
    tools_named,
)

SERVER = Request(export_to=["192.0.2.1"])


def test_a_tool_is_missing_only_if_the_run_will_not_install_it(host):
    add_packages(host, "apt-get", {})
    tools = tools_named("fio", "ping", "perf")
    installing = Request(["packages"], tools=tools)
    assert "fio" not in find_missing(host, installing)
    assert "fio" in find_missing(host, Request(tools=tools))
    left_alone = find_missing(host, Request(["packages"], tools=tools, is_controller=True))
    assert left_alone["ping"] == "ping is not installed. Run `sudo apt-get install iputils-ping`."
    assert "linux-perf" in find_missing(host, installing)["perf"]
    host.put({"/etc/dpkg/origins/ubuntu": ""})
    assert "linux-tools-$(uname -r)" in find_missing(host, installing)["perf"]
    host.programs["perf"] = None
    assert "perf" not in find_missing(host, installing)


def test_nfs_needs_the_kernels_support_and_a_host_that_may_be_changed(host):
    assert "no NFS 4" in find_missing(host, Request())["nfs"]
    assert "no NFS server" in find_missing(host, SERVER)["nfs"]
    add_nfs(host)
    assert "nfs" not in find_missing(host, SERVER)
    assert "left alone" in find_missing(host, Request(is_controller=True))["nfs"]
    del host.programs["exportfs"]
    assert "exportfs is not installed" in find_missing(host, SERVER)["nfs"]


@pytest.mark.parametrize(
    ("filesystem", "missing"), [("tmpfs", {"disk"}), ("zfs", {"cold_cache"}), ("xfs", set())]
)
def test_memory_is_no_disk_and_zfs_has_no_cold_cache(host, filesystem, missing):
    host.put({"/proc/self/mountinfo": f"1 1 0:1 / /var rw - {filesystem} source rw"})
    found = find_missing(host, Request(data_dir="/var/lib/new"))
    assert found.keys() & {"disk", "cold_cache"} == missing


@pytest.mark.parametrize(("code", "missing"), [(errno.EINVAL, True), (errno.EOPNOTSUPP, False)])
def test_direct_reads_are_missing_only_if_they_are_what_is_refused(
    host, monkeypatch, code, missing
):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("osmeter_host.missing.os.open", refuse)
    assert ("direct_reads" in find_missing(host, Request(data_dir="/var"))) == missing


def test_a_memory_limit_needs_a_cgroup_or_the_users_systemd(host):
    host.put({"/proc/self/cgroup": "0::/user.slice/session-1.scope"})
    assert "memory_limit" in find_missing(host, Request())
    host.put({f"/run/user/{os.geteuid()}/bus": ""}).programs["busctl"] = None
    assert "memory_limit" not in find_missing(host, Request())
    del host.programs["busctl"]
    host.put({"/sys/fs/cgroup/user.slice/cgroup.procs": ""})
    assert "memory_limit" not in find_missing(host, Request())


def test_tuning_two_cores_leaves_one_to_measure_on(host, bare_host):
    assert "two_cpus" not in find_missing(host, Request(TUNING))
    bare_host.with_cores([[0], [1]])
    assert "osmeter_tune" in find_missing(bare_host, Request(TUNING))["two_cpus"]
