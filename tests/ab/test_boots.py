"""Changes that need a boot, on a host in a folder. The lab tries them on a real GRUB."""

import pytest

from osmeter_host.host import Outcome
from osmeter_host.journal.entries import JOURNAL
from osmeter_host.request import Request
from osmeter_host.settings.ab import KINDS, Refused
from tests.support.fake_programs import add_grub, add_grubby
from tests.support.fake_roles import TUNING, provision, task

RELEASE = "/proc/sys/kernel/osrelease"
MENU = """submenu 'Advanced options' $menuentry_id_option 'gnulinux-advanced-12' {
menuentry 'New' $menuentry_id_option 'gnulinux-6.2-rt-advanced-12' {
menuentry 'Rescue' $menuentry_id_option 'gnulinux-6.2-recovery-12' {
menuentry 'Other' $menuentry_id_option 'gnulinux-6.2-advanced-12' {
menuentry 'Old' $menuentry_id_option 'gnulinux-6.1-advanced-12' {
linux /vmlinuz ro"""


def change_of(kind, value):
    return {"kind": kind, "value": value, "folder": "", "kernel_a": "6.1"}


def boot(host, kind, value, side, **request):
    """Whether B is then seen to be in force, and the evidence."""
    request["reboot"] = True
    task(host, "change", request=request, change=change_of(kind, value), boot=side)
    host.reboot()
    change = KINDS[kind](host, Request(**request), value, JOURNAL, "6.1")
    change.begin({})
    return change.observe({})


def assert_restored_by_one_reboot(host, before):
    assert host.restore().reboot_needed
    host.reboot()
    assert not host.restore().reboot_needed
    assert host.files() == before


@pytest.mark.parametrize("add_loader", [add_grub, add_grubby])
@pytest.mark.parametrize("settings", [[], TUNING], ids=["untuned", "tuned"])
def test_the_boots_differ_in_the_argument_alone(host, add_loader, settings):
    add_loader(host)
    before, request = host.files(), {"settings": settings, "kernel_args": "own=1"}
    provision(host, settings, kernel_args="own=1", reboot=True)
    on_a = set(host.kernel_arguments())
    for side in "BAAB":
        assert boot(host, "kernel-arg", "a=1 b", side, **request)[0] == (side == "B")
        assert set(host.kernel_arguments()) == on_a | ({"a=1", "b"} if side == "B" else set())
    assert_restored_by_one_reboot(host, before)


def test_an_argument_that_the_provider_overrides_is_refused(host):
    add_grub(host)
    with pytest.raises(Refused, match="quiet comes after quiet=0"):
        boot(host, "kernel-arg", "quiet=0", "B")


def test_an_argument_that_the_kernel_does_not_know_is_named(host):
    add_grub(host)
    host.programs["dmesg"] = lambda: 'Unknown kernel command line parameters "x tpyo=1", will be'
    assert boot(host, "kernel-arg", "tpyo=1", "B")[1]["unknown to the kernel"] == "tpyo=1"


def add_kernels(host, family):
    """6.2 is the default, and 6.1 is running."""
    chosen = []
    if family == "grub":
        add_grub(host)
        host.put({"/boot/grub/grub.cfg": MENU})
        ids = {f"gnulinux-advanced-12>gnulinux-{v}-advanced-12": v for v in ("6.1", "6.2")}
    else:
        add_grubby(host)
        ids, grubby = {"m-6.1": "6.1", "m-6.2": "6.2"}, host.programs["grubby"]
        listed = {f"--info=/boot/vmlinuz-{v}": f'id="{name}"' for name, v in ids.items()}
        host.programs["grubby"] = lambda action: (
            listed.get(action, Outcome(1)) if "vmlinuz" in action else grubby(action)
        )

    def choose(entry):
        chosen[:] = [ids[entry]]

    host.programs[f"{family}-reboot"] = choose
    host.programs[f"{family}-editenv"] = lambda *_: chosen.clear()
    host.reboot = lambda: host.put({RELEASE: chosen.pop() if chosen else "6.2"}).new_boot_id()
    host.put({RELEASE: "6.1", "/boot/vmlinuz-6.1": "", "/boot/vmlinuz-6.2": ""})
    return chosen


@pytest.mark.parametrize("family", ["grub", "grub2"])
def test_each_side_gets_its_kernel_and_the_host_returns_to_its_own(host, family):
    add_kernels(host, family)
    before = host.files()
    for side, release in (("A", "6.1"), ("B", "6.2")):
        assert boot(host, "kernel", "6.2", side) == (side == "B", {"kernel": release})
    assert_restored_by_one_reboot(host, before)


def test_a_host_whose_own_kernel_is_the_default_is_left_with_no_choice(host):
    chosen = add_kernels(host, "grub")
    host.put(
        {"/boot/grub/grub.cfg": f'set default="0"\n{MENU}'.replace("/vmlinuz", "/vmlinuz-6.1")}
    )
    boot(host, "kernel", "6.2", "B")
    assert (host.restore().reboot_needed, chosen) == (True, [])


def test_a_kernel_that_was_chosen_but_never_booted_is_forgotten(host):
    chosen = add_kernels(host, "grub")
    task(host, "change", request={"reboot": True}, change=change_of("kernel", "6.2"), boot="B")
    assert chosen == ["6.2"]
    assert (host.restore().reboot_needed, chosen) == (False, [])


@pytest.mark.parametrize(
    ("kind", "value", "more", "refusal"),
    [
        ("kernel", "6.1", {}, "runs Linux 6.1 already"),
        ("kernel", "6.3", {}, "no entry for it. Installed: 6.1, 6.2"),
        ("kernel", "6.2", {"reboot": False}, "osmeter_reboot is false"),
        ("kernel-arg", "a", {"is_controller": True}, "never rebooted"),
        ("kernel-arg", "quiet", {}, "Side A would have quiet too"),
        ("kernel-arg", "a", {"settings": TUNING, "kernel_args": "a"}, "Side A would have a too"),
        ("kernel-arg", "isolcpus=1", {"settings": TUNING}, "Tuning sets isolcpus"),
        ("kernel-arg", "a=$(b)", {}, "--kernel-arg holds"),
    ],
)
def test_preflight_refuses_and_changes_nothing(host, kind, value, more, refusal):
    add_kernels(host, "grub")
    before, request = host.files(), {"reboot": True, **more}
    controller = {"is_controller": request.pop("is_controller", False)}
    result = task(host, "change", request=request, change=change_of(kind, value), **controller)
    assert refusal in result["refused"]
    assert host.files() == before
