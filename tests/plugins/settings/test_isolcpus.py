import pytest

from osmeter_host.host import HostError, Outcome
from osmeter_host.settings.isolcpus import parse_kernel_args
from tests.support.fake_host import CPU
from tests.support.fake_programs import ENTRY, add_grub, add_grubby
from tests.support.fake_roles import (
    TUNING,
    provision,
    read_back,
    task,
)

ISOLATION = "isolcpus=managed_irq,domain,1-3,5-7"
MENU = "/boot/grub/grub.cfg"


def add_efi_grub_without_entries(host):
    add_grub(host, "grub2-mkconfig", "/boot/efi/EFI/rocky/grub.cfg")
    host.put({ENTRY: "options stale"}).programs["grubby"] = lambda *_: pytest.fail("BLS is off")


def add_entries_that_only_the_menu_shows(host):
    add_grubby(host)
    host.put({"/etc/default/grub": "", "/boot/grub2/grub.cfg": "insmod blscfg\nblscfg"})


LOADERS = [add_grub, add_grubby, add_efi_grub_without_entries, add_entries_that_only_the_menu_shows]


def boot(host, **options):
    results = provision(host, TUNING, **{"reboot": True, **options})
    return results["cmdline"]["reboot_needed"], read_back(results)


@pytest.mark.parametrize("add_loader", LOADERS)
def test_one_reboot_adds_the_arguments_and_another_takes_them_away(host, add_loader):
    add_loader(host)
    before, old = host.files(), host.kernel_arguments()
    rebooted, settings = boot(host, kernel_args="nosoftlockup a.b=1")
    assert rebooted
    assert set(host.kernel_arguments()) == {*old, ISOLATION, "nosoftlockup", "a.b=1"}
    assert (settings["isolcpus"].found, settings["isolcpus"].controlled) == ("1-3,5-7", True)
    assert settings["kernel_args"].controlled
    assert boot(host, kernel_args="nosoftlockup a.b=1") == (False, settings)
    assert host.restore().reboot_needed
    host.reboot()
    assert not host.restore().changed
    assert host.files() == before


@pytest.mark.parametrize("add_loader", LOADERS)
def test_other_arguments_on_a_host_kept_tuned_replace_the_earlier_ones(host, add_loader):
    add_loader(host)
    old = host.kernel_arguments()
    boot(host, kernel_args="a=1")
    assert boot(host, kernel_args="b=2")[0]
    assert set(host.kernel_arguments()) == {*old, ISOLATION, "b=2"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"reboot": False}, "osmeter_reboot is false"),
        ({"is_controller": True, "tune_controller": True}, "never rebooted"),
    ],
)
def test_without_a_reboot_the_boot_loader_is_left_alone(host, options, reason):
    add_grub(host)
    menu = host.with_interrupts({24: "eth0"}).read(MENU)
    rebooted, settings = boot(host, **options)
    assert not rebooted
    assert host.read(MENU) == menu
    assert not settings["isolcpus"].controlled
    assert reason in settings["isolcpus"].note
    assert settings["irq_affinity"].controlled


def test_a_restore_that_may_not_reboot_leaves_the_reboot_to_a_later_one(host):
    add_grub(host)
    boot(host)
    first = host.restore(may_reboot=False)
    assert not first.reboot_needed
    assert f"In force until the next reboot: {ISOLATION}." in first.report
    assert "isolcpus" not in host.read(MENU)
    assert host.restore().reboot_needed


def test_arguments_that_never_went_live_need_no_reboot_to_undo(host):
    add_grub(host)
    before = host.files()
    assert task(host, "cmdline", isolate=True, turbo_off=True, reboot=True)["changed"]
    assert not host.restore().reboot_needed
    assert host.files() == before


def test_the_providers_own_isolation_is_used_with_no_reboot(host):
    add_grub(host)
    host.put({"/proc/cmdline": "ro isolcpus=3,7", "/sys/devices/system/cpu/isolated": "3,7"})
    rebooted, settings = boot(host)
    assert (rebooted, settings["isolcpus"].controlled) == (False, True)
    assert not host.restore().reboot_needed


@pytest.mark.parametrize(("isolated", "controlled"), [("2-7", True), ("", False)])
def test_a_cpu_list_in_one_of_the_kernels_rarer_forms_is_left_to_it(host, isolated, controlled):
    add_grub(host)
    host.put({"/proc/cmdline": "isolcpus=domain,2-N", "/sys/devices/system/cpu/isolated": isolated})
    assert boot(host)[1]["isolcpus"].controlled == controlled


def test_the_users_own_isolation_replaces_the_chosen_one(host):
    add_grub(host)
    assert boot(host, kernel_args="isolcpus=2,6")[1]["isolcpus"].found == "2,6"
    assert ISOLATION not in host.kernel_arguments()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({MENU: "linux /vmlinuz root=LABEL=x ro by.hand=1"}, "would lose by.hand=1;"),
        ({"/etc/default/grub.d/zzz.cfg": "GRUB_CMDLINE_LINUX=x"}, f"lack {ISOLATION}"),
    ],
)
def test_a_menu_that_fails_its_check_is_never_installed(host, files, reason):
    add_grub(host)
    before = host.put(files).files()
    rebooted, settings = boot(host)
    assert not rebooted
    assert reason in settings["isolcpus"].note
    assert host.files() == before


def test_a_generator_that_fails_leaves_nothing_behind(host):
    add_grub(host)
    host.programs["grub-mkconfig"] = lambda *_: Outcome(1, errors="cannot find a device for /")
    before = host.files()
    assert "cannot find a device" in boot(host)[1]["isolcpus"].note
    assert host.files() == before


def test_another_boot_loader_is_reported(host):
    assert "no GRUB" in boot(host)[1]["isolcpus"].note


def test_a_reboot_that_ignores_the_menu_is_caught(host):
    add_grub(host)
    host.reboot = host.new_boot_id
    isolcpus = boot(host)[1]["isolcpus"]
    assert (isolcpus.found, isolcpus.controlled) == ("none", False)


def test_an_argument_that_the_provider_overrides_is_not_controlled(host):
    add_grub(host)
    host.put({"/etc/default/grub.d/late.cfg": 'GRUB_CMDLINE_LINUX_DEFAULT="quiet pti=on"'})
    setting = boot(host, kernel_args="pti=off")[1]["kernel_args"]
    assert (setting.found, setting.controlled) == ("pti=on", False)


def test_a_menu_that_changed_meanwhile_is_regenerated_rather_than_overwritten(host):
    add_grub(host)
    boot(host)
    host.put({"/etc/default/grub.d/later.cfg": 'GRUB_CMDLINE_LINUX_DEFAULT="added.later"'})
    host.programs["grub-mkconfig"]("-o", MENU)
    host.restore()
    assert "added.later" in host.read(MENU)
    assert "isolcpus" not in host.read(MENU)


def test_a_kernel_installed_meanwhile_gets_the_old_arguments_back(host):
    add_grubby(host)
    old = host.read(ENTRY)
    boot(host, kernel_args="mitigations=off")
    host.put({"/boot/loader/entries/newer.conf": host.read(ENTRY)})
    host.restore()
    assert host.read(ENTRY) == host.read("/boot/loader/entries/newer.conf") == old


@pytest.mark.parametrize(
    "value",
    [
        'a="b"',
        "a=$(id)",
        "a=`id`",
        "a;b",
        "a\\",
        "a='b'",
        "#a",
        "--",
        "a&",
        "é",
        "a" * 1025,
        [1],
        5,
    ],
)
def test_arguments_that_a_shell_would_read_are_refused_before_any_change(host, value):
    add_grub(host)
    before = host.files()
    with pytest.raises(HostError, match="osmeter_kernel_args"):
        boot(host, kernel_args=value)
    assert host.files() == before


@pytest.mark.parametrize("value", ["a=1,2 b", " a=1,2\n b\n", ["a=1,2", "b"], "a=1,2 b b"])
def test_arguments_may_be_one_text_or_a_list(value):
    assert parse_kernel_args(value) == ["a=1,2", "b"]


@pytest.mark.parametrize("flags", ["managed_irq", "nohz,managed_irq"])
@pytest.mark.parametrize("add_loader", [add_grub, add_grubby])
def test_a_providers_isolcpus_with_no_domain_flag_is_completed(host, add_loader, flags):
    providers = f"isolcpus={flags},3,7"
    add_loader(host.put({"/proc/cmdline": f"ro {providers}"}))
    if add_loader is add_grub:
        host.put({"/etc/default/grub.d/rt.cfg": f'GRUB_CMDLINE_LINUX_DEFAULT="quiet {providers}"'})
        host.programs["grub-mkconfig"]("-o", MENU)
        host.reboot()
    before = host.files()
    assert not boot(host, reboot=False)[1]["isolcpus"].controlled
    rebooted, settings = boot(host)
    assert (rebooted, settings["isolcpus"].controlled) == (True, True)
    assert f"isolcpus=domain,{flags},3,7" in host.kernel_arguments()
    assert not boot(host)[0]
    host.restore()
    host.reboot()
    host.restore()
    assert host.files() == before


def add_amd_pstate_of_linux_6_8(host):
    add_grub(host)
    reboot = host.with_policies(scaling_driver="amd-pstate-epp").reboot

    def reboot_with_driver():
        reboot()
        if "amd_pstate=passive" in host.kernel_arguments():
            host.with_policies(scaling_driver="amd-pstate").put({f"{CPU}/cpufreq/boost": 1})

    host.reboot = reboot_with_driver


def test_amd_pstate_is_booted_in_passive_mode_to_turn_turbo_off(host):
    add_amd_pstate_of_linux_6_8(host)
    assert "boot with amd_pstate=passive" in boot(host, reboot=False)[1]["turbo"].note
    rebooted, settings = boot(host)
    assert (rebooted, settings["turbo"].controlled) == (True, True)
    assert boot(host) == (False, settings)
    assert "amd_pstate=passive" in host.restore().live_arguments


@pytest.mark.parametrize(
    ("files", "arguments"), [({f"{CPU}/cpufreq/policy0/boost": 1}, ""), ({}, "amd_pstate=active")]
)
def test_amd_pstate_keeps_its_mode_if_it_has_a_switch_or_the_user_chose(host, files, arguments):
    add_amd_pstate_of_linux_6_8(host)
    boot(host.put(files), kernel_args=arguments)
    assert "amd_pstate=passive" not in host.kernel_arguments()


def add_stale_saved_entry(host, kernel="5.14.0", root="UUID=1234"):
    """grubby then prints nothing for DEFAULT, and succeeds."""
    add_grubby(host)
    grubby = host.programs["grubby"]
    first = f'kernel="/boot/vmlinuz-{kernel}"\nroot="{root}"\n'

    def stale(action, *rest):
        if action == "--info=0":
            return first + grubby("--info=DEFAULT")
        return "" if action == "--info=DEFAULT" else grubby(action, *rest)

    host.programs["grubby"] = stale
    host.put({f"/boot/vmlinuz-{name}": "" for name in ("5.14.0", "5.14.1", "0-rescue-1")})
    host.put({"/boot/grub2/grubenv": "saved_entry=gone", "/proc/sys/kernel/osrelease": "5.14.0"})


def told(host):
    found = task(host, "check", request={"settings": TUNING, "reboot": True})["problems"]
    return " ".join(f"{each['problem']} {each['fix']}" for each in found)


@pytest.mark.parametrize("kernel", ["5.14.0", "5.14.1"])
def test_a_stale_saved_entry_is_told_and_the_first_entry_is_tuned(host, kernel):
    add_stale_saved_entry(host, kernel)
    before, warnings = host.files(), told(host)
    assert "saved_entry, gone, does not exist" in warnings
    assert "grubby --set-default /boot/vmlinuz-5.14.0" in warnings
    assert ("start Linux 5.14.1, not the running 5.14.0" in warnings) == (kernel == "5.14.1")
    assert boot(host)[1]["isolcpus"].controlled
    host.restore()
    host.reboot()
    host.restore()
    assert host.files() == before


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"kernel": "5.13.0"}, "which is not there"),
        ({"kernel": "0-rescue-1"}, "the rescue one"),
        ({"root": "UUID=builder"}, "root=UUID=builder, not this system's UUID=1234"),
    ],
)
def test_a_host_that_might_not_come_back_is_not_rebooted(host, entry, reason):
    add_stale_saved_entry(host, **entry)
    before = host.files()
    assert reason in told(host)
    rebooted, settings = boot(host)
    assert (rebooted, reason in settings["isolcpus"].note) == (False, True)
    assert host.files() == before


@pytest.mark.parametrize(("running", "warned"), [("6.8.0-1", True), ("6.8.0-2", False)])
def test_a_menu_whose_default_is_another_kernel_is_told(host, running, warned):
    add_grub(host)
    host.put({MENU: 'set default="0"\nlinux /boot/vmlinuz-6.8.0-2 ro'})
    host.put({"/proc/sys/kernel/osrelease": running})
    assert ("will start Linux 6.8.0-2" in told(host)) == warned
