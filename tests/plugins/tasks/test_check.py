import time

import pytest

from tests.support.fake_programs import add_grub, add_packages, add_ufw
from tests.support.fake_roles import (
    TUNING,
    task,
    tools_named,
)

SERVER = {"needs": ["peer"], "address": "127.0.0.1", "open_ports": {"127.0.0.2": [5300, 5301]}}


def check(host, controller_boot_id="", **request):
    return task(host, "check", request=request, controller_boot_id=controller_boot_id)


def problems(host, **request):
    found = check(host, **request)["problems"]
    assert all(each["fix"] for each in found)
    return [(each["problem"], each["fatal"]) for each in found]


def test_a_sound_host_has_no_problem_and_is_told_what_will_change(host):
    add_grub(host)
    add_ufw(host)
    add_packages(host, "apt-get", {})
    before = host.with_interrupts({24: "eth0"}).files()
    asked = {"settings": ["packages", *TUNING, "firewall"], "tools": tools_named("fio"), **SERVER}
    result = check(host, reboot=True, data_dir="/var/lib/new", **asked)
    assert result["problems"] == []
    assert result["planned_changes"] == [
        "add `isolcpus=managed_irq,domain,1-3,5-7` to the kernel command line, and reboot",
        "install fio (packages stay after restore)",
        "move interrupts to CPUs 0,4",
        "open TCP 5300, 5301 to 127.0.0.2 in ufw",
    ]
    assert host.files() == before


@pytest.mark.parametrize(
    ("asked", "text", "fatal"),
    [
        ({"data_dir": "/proc/cmdline/x"}, "/proc/cmdline is a file", True),
        ({"settings": ["firewall"], "kernel_args": "nosmt"}, "osmeter_tune is false", False),
        ({"settings": TUNING, "kernel_args": "a=$b"}, "holds 'a=$b'", True),
        ({"settings": TUNING, "kernel_args": "nosmt"}, "osmeter_reboot is false", False),
        ({"settings": TUNING, "reboot": True}, "No CPUs will be isolated", False),
    ],
)
def test_each_problem_is_named(host, asked, text, fatal):
    ((problem, is_fatal),) = problems(host, **asked)
    assert text in problem
    assert is_fatal == fatal


def test_a_nearly_full_disk_stops_the_run(host, monkeypatch):
    monkeypatch.setattr("osmeter_host.tasks.check.free_bytes", lambda *_: 100 << 20)
    assert problems(host, data_dir="/var", needs=["data_dir"]) == [
        ("The data folder /var has 100 MiB free, and the run needs 256 MiB or more.", True)
    ]


@pytest.mark.parametrize(
    ("fstab", "reboot", "warned"),
    [
        ("# //server/share /mnt cifs", True, True),
        ("//server/share /mnt/ cifs", True, False),
        ("", False, False),
    ],
)
def test_a_mount_that_the_reboot_would_drop_is_a_warning(host, fstab, reboot, warned):
    add_grub(host)
    mountinfo = "1 1 0:1 / /mnt rw - cifs //server/share rw"
    host.put({"/etc/fstab": fstab, "/proc/self/mountinfo": mountinfo, "/mnt/file": ""})
    found = problems(host, settings=TUNING, reboot=reboot, remote_dir="/mnt")
    assert ["not in /etc/fstab" in text for text, _ in found] == [True] * warned


def test_every_problem_is_listed_at_once(host):
    found = problems(host, data_dir="/proc/cmdline", kernel_args=";")
    assert [fatal for _, fatal in found] == [True] * 2


def test_a_data_folder_in_memory_is_a_warning(host):
    host.put({"/proc/self/mountinfo": "1 1 0:1 / /var rw - tmpfs tmpfs rw"})
    assert "on tmpfs" in problems(host, data_dir="/var/lib", needs=["data_dir"])[0][0]


def test_a_host_tells_which_ports_the_run_will_open_and_its_control_network(host):
    add_ufw(host)
    host.put({"/var/emulab/boot/controlif": "eno1"})
    found = check(host, settings=["firewall"], **SERVER)["network"]
    assert (found["firewall"], found["ports_to_open"]) == ("ufw", [5300, 5301])
    assert found["control_interface"] == "eno1"


@pytest.mark.parametrize("tuning", [["isolcpus", "kernel_args"], ["turbo"]])
def test_a_host_that_is_left_alone_is_neither_tuned_nor_opened(host, tuning):
    add_ufw(host)
    asked = {"settings": [*tuning, "firewall"], "controller_boot_id": host.boot_id(), **SERVER}
    ((problem, _),) = problems(host, **asked)
    assert "will not be tuned" in problem
    assert "ports_to_open" not in check(host, **asked)["network"]


def test_a_client_that_may_not_connect_out_is_a_warning(host):
    add_ufw(host)
    host.put({"/etc/default/ufw": 'DEFAULT_OUTPUT_POLICY="DROP"'})
    found = problems(host, needs=["peer"], address="127.0.0.1", peer_address="127.0.0.1")
    assert "outgoing" in found[0][0]


@pytest.mark.parametrize(
    ("after", "busy"), [("900 0 0 10 0 0 0", True), ("10 0 0 900 0 0 0", False)]
)
def test_a_loaded_machine_is_busy_only_while_it_still_works(host, monkeypatch, after, busy):
    host.put({"/proc/loadavg": "3.0 1.0 1.0", "/proc/stat": "cpu 10 0 0 10 0 0 0"})
    monkeypatch.setattr(time, "sleep", lambda _: host.put({"/proc/stat": f"cpu {after}"}))
    assert bool(problems(host)) == busy


@pytest.mark.parametrize(
    ("line", "needs", "warned"),
    [
        ("[=>....]  resync =  7.1% (35/499) finish=38.2min speed=201K/sec", ["data_dir"], True),
        ("[=>....]  resync =  7.1% (35/499) finish=38.2min speed=201K/sec", [], False),
        ("bitmap: 1/4 pages [4KB], 65536KB chunk", ["data_dir"], False),
    ],
)
def test_a_raid_that_is_still_syncing_is_a_warning_when_disks_are_read(host, line, needs, warned):
    host.put({"/proc/mdstat": f"md2 : active raid1 nvme1n1p3[1] nvme0n1p3[0]\n      {line}"})
    found = problems(host, needs=needs)
    assert [("resync has about 38 min" in text, fatal) for text, fatal in found] == [
        (True, False)
    ] * warned


def test_every_raid_job_is_named_even_one_that_waits_its_turn(host):
    bar = "[=>...................]"
    arrays = {
        "md0": "\tresync=DELAYED",
        "md1": f"{bar}  resync =  9.0% (94208/1046528) finish=0.4min speed=31402K/sec",
        "md2": "bitmap: 0/4 pages [0KB], 65536KB chunk",
        "md127": f"{bar}  recovery =  5.1% (9/176) finish=312.9min speed=200000K/sec",
    }
    blocks = (
        f"{name} : active raid1 sdb1[1] sda1[0]\n      {job}\n" for name, job in arrays.items()
    )
    host.put({"/proc/mdstat": "Personalities : [raid1]\n" + "\n".join(blocks)})
    ((text, _),) = problems(host, needs=["data_dir"])
    assert text.partition(": ")[2].split("; ") == [
        "md0's resync has yet to start",
        "md1's resync has about 0 min to go",
        "md127's recovery has about 312 min to go.",
    ]


def test_a_share_that_refuses_writing_stops_the_run(host, monkeypatch):
    host.put({"/mnt/file": ""})
    monkeypatch.setattr("os.access", lambda *_: False)
    assert problems(host, remote_dir="/mnt") == [
        ("osmeter_remote_dir is /mnt, which is not writable.", True)
    ]


def test_zfs_as_the_data_folder_is_warned_of(host):
    host.put({"/proc/self/mountinfo": "1 1 0:40 / / rw - zfs rpool/ROOT rw"})
    ((text, fatal),) = problems(host, data_dir="/var/tmp", needs=["data_dir"])
    assert ("is on ZFS" in text, fatal) == (True, False)


def test_a_journal_that_cannot_be_read_stops_the_run(host):
    ((text, fatal),) = problems(host.put({"/var/lib/osmeter/journal.json": "{"}))
    assert ("cannot be planned" in text, "is damaged" in text, fatal) == (True, True, True)
