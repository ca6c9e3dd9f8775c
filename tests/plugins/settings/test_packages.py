import pytest

from tests.support.fake_programs import add_nfs, add_packages, add_systemd
from tests.support.fake_roles import (
    TUNING,
    provision,
    task,
    tools_named,
)


def install(host, *programs):
    return task(host, "setting", name="packages", tools=tools_named(*programs))


@pytest.mark.parametrize(("manager", "package"), [("apt-get", "iputils-ping"), ("dnf", "iputils")])
def test_missing_tools_are_installed_once_and_listed_at_restore(host, manager, package):
    add_packages(host, manager, {package: "ping"})
    host.programs["fio"] = lambda *_: "fio-3.33"
    assert install(host, "fio", "ping", "perf")["changed"]
    assert not install(host, "fio", "ping", "perf")["changed"]
    assert host.restore().report == [f"Packages left installed: {package}, lib{package}."]
    assert not host.exists("/var/lib/osmeter")


def test_packages_are_listed_again_when_the_kept_tuning_is_undone(host):
    add_packages(host, "apt-get", {"fio": "fio"})
    install(host.with_interrupts({1: "eth0"}), "fio")
    provision(host, TUNING)
    for keep_tuned in (True, False):
        assert "Packages left installed: fio, libfio." in host.restore(keep_tuned).report
    assert not host.exists("/var/lib/osmeter")


def test_a_package_that_the_distribution_lacks_costs_only_itself(host):
    installed = add_packages(host, "dnf", {"fio": "fio"})
    assert install(host, "fio", "hyperfine")["notices"] == [
        "packages was not set: hyperfine: Unable to find hyperfine"
    ]
    assert "fio" in installed
    assert not install(host, "fio", "hyperfine")["changed"]


def test_an_nfs_server_that_was_brought_in_is_switched_off_again(host):
    add_nfs(host)
    del host.programs["exportfs"]
    add_packages(host, "apt-get", {"nfs-kernel-server": "exportfs"})
    units = add_systemd(host, {"rpcbind.socket": "active"})
    task(host, "setting", name="nfs_package")
    units["nfs-server.service"] = "active"
    host.new_boot_id()
    assert host.restore().failures == []
    assert ("systemctl", "disable", "--now", "nfs-server.service") in host.commands
    assert units == {"rpcbind.socket": "active", "nfs-server.service": "inactive"}


def test_an_unknown_package_manager_is_a_warning(host):
    assert install(host, "fio")["notices"] == [
        "packages was not set: the host has neither apt-get nor dnf"
    ]


def test_the_rpcbind_that_red_hat_enables_on_install_is_switched_off_again(host):
    add_nfs(host)
    del host.programs["exportfs"]
    add_packages(host, "dnf", {"nfs-utils": "exportfs"})
    units = add_systemd(host, {})
    task(host, "setting", name="nfs_package")
    host.new_boot_id()
    units["rpcbind.socket"] = "active"
    assert host.restore().failures == []
    assert ("systemctl", "disable", "--now", "rpcbind.socket") in host.commands


def test_debian_is_told_not_to_start_an_iperf3_daemon(host):
    add_packages(host, "apt-get", {"iperf3": "iperf3"})
    host.programs["debconf-set-selections"] = lambda: ""
    install(host, "iperf3")
    programs = [command[0] for command in host.commands]
    assert programs.index("debconf-set-selections") < programs.index("apt-get")
