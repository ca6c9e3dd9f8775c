"""`osmeter ab` on a real kernel and a real GRUB. The guests are emulated, so no figure is exact."""

import random
import signal
import subprocess

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, INVENTORY
from osmeter.derive.ab_verdicts import costs
from osmeter.derive.ab_visits import IN_FORCE
from osmeter.derive.verify import verify
from osmeter.run.ab import balanced_order
from tests.support.guest_state import RESTORED, differences, read_states
from tests.support.lab_commands import new_rehearsal
from tests.support.runs import OSMETER, wait_until

pytestmark = [pytest.mark.lab, pytest.mark.timeout(5400)]

ARGUMENT = "transparent_hugepage=never"
BOOTS = ("ab", "--kernel-arg", ARGUMENT, "--only", "syscall", "--budget", "2m")
BOOTS_PROOF = {("pass", f"arguments is none in A and {ARGUMENT} in B")}
ANY_NOISE = ("--within", "100%")


@pytest.fixture
def before(guests):
    bed.up()
    return read_states()


def proofs_and_rows(run):
    assert "The tables follow from the raw data." in verify(run.bundle_path)
    with run.bundle() as bundle:
        proofs = {(c.verdict, c.note) for c in bundle.checks if c.against == IN_FORCE}
        return proofs, costs(bundle.manifest.ab, bundle.summary, bundle.rounds)


def test_a_sysctl_is_proven_on_rows_to_the_server_and_put_back(before):
    old = " ".join(access.shell(CLIENT, "cat /proc/sys/net/ipv4/tcp_wmem").split())
    change = ("--sysctl", "net.ipv4.tcp_wmem=4096 8192 65536", "--only", "syscall,net_connect")
    run = new_rehearsal("ab-sysctl")
    run.run("osmeter", "ab", *change, "--budget", "40s", *ANY_NOISE, osmeter_tune=False)
    proofs, rows = proofs_and_rows(run)
    assert proofs == {("pass", f"value is {old} in A and 4096 8192 65536 in B")}
    assert {row.params.get("path") for row in rows if row.pairs} == {None, "loopback", "remote"}
    assert differences(before, read_states(), RESTORED) == []


def test_ctrl_c_in_a_tuned_boot_with_the_argument_puts_the_host_back(before):
    seed = next(n for n in range(99) if balanced_order(6, random.Random(n))[2] == "B")
    run = new_rehearsal("ab-interrupted")
    run.folder.mkdir(parents=True)
    command = [*OSMETER, *BOOTS, "-i", INVENTORY, "-e", f"osmeter_seed={seed}"]
    with (
        (run.folder / "output.txt").open("w") as output,
        subprocess.Popen(command, cwd=run.folder, stdout=output, stderr=output) as process,
    ):
        wait_until(lambda: "boot 3, side B" in run.output or process.poll() is not None, 3000)
        process.send_signal(signal.SIGINT)
    assert "interrupted by SIGINT" in run.output, run.output[-4000:]
    assert run.output.index("14 reboots") < run.output.index("boot 1, side")
    proofs, (row,) = proofs_and_rows(run)
    assert (process.returncode, proofs, row.pairs, row.low) == (3, BOOTS_PROOF, 1, None)
    assert differences(before, read_states(), RESTORED) == []


def test_twelve_boots_give_a_kernel_argument_its_interval(before):
    run = new_rehearsal("ab-boots").run("osmeter", *BOOTS, *ANY_NOISE, osmeter_tune=False)
    proofs, (row,) = proofs_and_rows(run)
    assert (proofs, row.pairs) == (BOOTS_PROOF, 6)
    assert row.low <= row.ratio <= row.high
    assert differences(before, read_states(), RESTORED) == []
