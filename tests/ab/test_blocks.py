"""A block of pairs on the host: what is changed, what proves it, and what is refused."""

import errno
import json
from types import SimpleNamespace

import pytest

from osmeter import errors
from osmeter.bundle.manifest import AB
from osmeter.derive.ab_visits import Visit, proof
from osmeter.run.ab_request import host_value, read_change
from osmeter_host import processes
from osmeter_host.host import HostError
from osmeter_host.journal.entries import JOURNAL
from osmeter_host.settings.ab import KernelValue
from osmeter_host.tasks import alternate
from tests.support.fake_roles import task

RMEM = "/proc/sys/net/ipv4/tcp_rmem"
PAGES = "/sys/kernel/mm/transparent_hugepage/enabled"
SMT = "/sys/devices/system/cpu/smt/control"
LOCKDOWN = "/sys/kernel/security/lockdown"


def visits(raw):
    records = [json.loads(line) for line in raw.splitlines()]
    return [Visit(**{k: r[k] for k in r if k != "type"}) for r in records if r["type"] == "visit"]


def proven(kind, raw):
    check = proof(AB(kind=kind, value=""), visits(raw), "syscall")
    return check.verdict, check.note


def test_the_sides_follow_the_order_and_a_pair_shares_its_round(block):
    raw = block("nothing", order="ABBABA")
    assert "".join(visit.side for visit in visits(raw)) == "ABBABA"
    rounds = [r["round"] for r in map(json.loads, raw.splitlines()) if r["type"] == "sample"]
    assert rounds == [1, 1, 2, 2, 3, 3]
    assert proven("nothing", raw)[0] == "pass"


@pytest.mark.parametrize(
    ("wrapper", "verdict", "note"),
    [
        ("env SECRET=Zq", "pass", "environment differs"),
        ("setpriv --no-new-privs", "pass", "NoNewPrivs is 0 in A and 1 in B"),
        ("prlimit --nofile=99", "pass", "limits differs"),
        ("env", "inconclusive", "changed nothing that can be seen"),
        ("""sh -c 'printf banner; "$@"; echo bye' sh""", "inconclusive", "changed nothing"),
        ("""sh -c '[ -e once ] || export A=1; touch once; exec "$@"' sh""", "fail", "1 of 4"),
    ],
)
def test_a_wrapper_is_proven_by_what_the_benchmark_sees(block, wrapper, verdict, note):
    raw = block("wrap", wrapper)
    assert proven("wrap", raw)[0] == verdict
    assert note in proven("wrap", raw)[1]
    assert b"Zq" not in raw


@pytest.mark.parametrize(
    ("wrapper", "refusal"),
    [
        ("true", "did not run the benchmark (it ended with status 0)"),
        ("echo", "did not run the benchmark"),
        ("sh -c 'echo no such image >&2; exit 1'", "(no such image)"),
        ("""sh -c '"$@"; "$@"' sh""", "does not run once"),
        ("""sh -c '"$@" | head -2' sh""", "does not run once"),
    ],
)
def test_a_wrapper_that_does_not_run_the_benchmark_once_is_refused(block, wrapper, refusal):
    assert refusal in block("wrap", wrapper)


@pytest.mark.parametrize(("fewest", "slow_pairs"), [(0, 5), (7, 7)])
def test_time_is_shared_evenly_once_each_has_pairs_for_an_interval(
    monkeypatch, tmp_path, fewest, slow_pairs
):
    now = SimpleNamespace(s=0)
    monkeypatch.setattr(alternate, "time", SimpleNamespace(monotonic=lambda: now.s))
    step = {"number": 1, "order": "AB" * 99, "seconds": 200, "fewest_pairs": fewest}
    on_host = SimpleNamespace(session=SimpleNamespace(folder=tmp_path))
    block = alternate.Block(on_host, None, step, [], None)

    def visit(experiment, side):
        block.rounds[experiment, side] += 1
        now.s += {"slow": 10, "quick": 1}[experiment]
        return True

    monkeypatch.setattr(block, "visit", visit)
    block.measure({"slow": "", "quick": ""})
    assert (block.rounds["slow", "B"], now.s) == (slow_pairs, 200)


def keep_list_of_choices(host, monkeypatch):
    def write(name, value):
        host.assert_journalled(name)
        host.put({name: "always madvise never".replace(value, f"[{value}]")})

    monkeypatch.setattr(host.put({PAGES: "always [madvise] never"}), "write", write)


def test_a_value_is_switched_proven_and_put_back(host, block):
    before = host.put({RMEM: "4096 131072 6291456"}).files()
    raw = block("sysctl", f"{RMEM}=4096 8192 8192", order="BAAB")
    note = "value is 4096 131072 6291456 in A and 4096 8192 8192 in B"
    assert proven("sysctl", raw) == ("pass", note)
    assert host.files() == before


def test_a_choice_in_brackets_is_put_back_as_a_word(host, block, monkeypatch):
    keep_list_of_choices(host, monkeypatch)
    raw = block("sysfs", f"{PAGES}=never", order="BAAB")
    assert proven("sysfs", raw) == ("pass", "value is madvise in A and never in B")
    assert host.read(PAGES) == "always [madvise] never"


def test_a_value_that_another_program_resets_fails_the_proof(host, block, monkeypatch):
    observe = KernelValue.observe
    monkeypatch.setattr(KernelValue, "observe", lambda *a: host.put({RMEM: 1}) and observe(*a))
    host.put({RMEM: 1})
    assert proven("sysctl", block("sysctl", f"{RMEM}=2"))[0] == "fail"


def test_the_journal_puts_back_what_a_killed_block_left(host, block, monkeypatch):
    keep_list_of_choices(host, monkeypatch)
    monkeypatch.setattr(KernelValue, "end", lambda _: None)
    block("sysfs", f"{PAGES}=never", order="AB")
    assert host.read_choice(PAGES) == "never"
    assert host.restore(keep_tuned=True).failures == []
    assert (host.read_choice(PAGES), host.exists(JOURNAL)) == ("madvise", False)


def test_a_block_ends_when_the_runs_processes_are_stopped(host, block, monkeypatch, tmp_path):
    def stop(*_):
        processes.stop_marked(str(tmp_path / "run"))
        return True, {}

    monkeypatch.setattr(KernelValue, "observe", stop)
    host.put({RMEM: 1})
    with pytest.raises(HostError, match="was stopped"):
        block("sysctl", f"{RMEM}=2", order="BAAB")
    assert host.read(RMEM) == "1"


def test_a_value_that_the_kernel_does_not_take_is_refused(host, block):
    before = host.put({RMEM: 1}).files()
    host.ignored.add(RMEM)
    assert "still reads 1 after 0x1 was written" in block("sysctl", f"{RMEM}=0x1")
    host.refusals[RMEM] = errno.EINVAL
    assert "refused x: Invalid argument" in block("sysctl", f"{RMEM}=x")
    assert host.files() == before


def checked(host, text, **controller):
    ab = read_change(text)
    change = {"kind": ab.kind, "value": host_value(ab), "folder": "", "kernel_a": ""}
    return task(host, "change", request={}, change=change, **controller)


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ("sysctl net.ipv4.tcp_rmem = 1  2", "is 1 2 already"),
        (f"sysfs {PAGES}=madvise", "is madvise already"),
        ("sysctl net.ipv4.tcp_rnem=1", "has no /proc/sys/net/ipv4/tcp_rnem"),
        ("sysctl net.ipv4=1", "has no"),
        ("sysfs /sys/link=1", "has no"),
        ("sysctl kernel.modules_disabled=1", "could not be put back"),
        ("sysctl vm.dirty_bytes=8192", "could not be put back"),
        (f"sysfs {SMT}=forceoff", "could not be put back"),
        (f"sysfs {LOCKDOWN}=integrity", "could not be put back"),
        ("sysfs /sys/table=1", "could not be put back"),
        ("wrap A=1", "write `env NAME=VALUE`"),
    ],
)
def test_preflight_refuses(host, change, refusal):
    host.put({RMEM: "1\t2", PAGES: "always [madvise]", "/sys/table": "a\nb", "/etc/file": 0})
    host.put({"/proc/sys/kernel/modules_disabled": 0, "/proc/sys/vm/dirty_bytes": 0})
    host.put({SMT: "on", LOCKDOWN: "[none] integrity confidentiality"})
    host.path("/sys/link").symlink_to("../etc/file")
    assert refusal in checked(host, change)["refused"]


def test_a_host_that_shares_the_controllers_kernel_is_left_alone(host):
    host.put({RMEM: 1})
    shared = {"controller_boot_id": host.boot_id()}
    assert "left alone" in checked(host, "sysctl net.ipv4.tcp_rmem=2", **shared)["refused"]
    itself = checked(host, "sysctl net.ipv4.tcp_rmem=2", is_controller=True, **shared)
    assert itself["planned_changes"] == [f"switch {RMEM} between 1 and 2"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sysctl net.ipv4.conf.eth0/5.forwarding=1", "/proc/sys/net/ipv4/conf/eth0.5/forwarding=1"),
        ("sysctl net/ipv4/conf/eth0.5/forwarding=1", "/proc/sys/net/ipv4/conf/eth0.5/forwarding=1"),
        ("sysctl /proc/sys/vm/swappiness=0", "/proc/sys/vm/swappiness=0"),
        ("sysfs block/sda/queue/scheduler=none", "/sys/block/sda/queue/scheduler=none"),
        ("--wrap env A='{{ b }}'", "env A='{{ b }}'"),
    ],
)
def test_a_change_is_read_as_its_own_tools_write_it(text, value):
    assert host_value(read_change(text)) == value


@pytest.mark.parametrize(
    "text",
    [
        *("", "warp x", "wrap", "wrap ''", "wrap 'open", "nothing much", "kernel ../x"),
        *("sysctl a.b", "sysctl =1", "sysctl a/../../x=1", "sysfs /etc/x=1", "sysfs /sys/a=1\n2"),
    ],
)
def test_a_change_that_no_host_could_make_is_bad_input(text):
    with pytest.raises(errors.BadInput):
        read_change(text)
