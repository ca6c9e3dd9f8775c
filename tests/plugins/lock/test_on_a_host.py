"""The lock, its watchdog and the tasks that need them, sent to a namespace host as Ansible does."""

import base64
import hashlib
import json
import subprocess

import pytest

from lab.namespaces.host import ENVIRONMENT, USERS
from osmeter.errors import PROCESS_LIMIT
from osmeter.locations import project_root
from tests.support import fake_roles
from tests.support.beds import running_bed, traces
from tests.support.runs import wait_until

PLUGINS = project_root() / "plugins"
STEP = {"title": "x", "file_name": "x.jsonl", "limit_s": 60}
ENDS = """echo '{"type":"end"}'"""


@pytest.fixture
def bed():
    with running_bed(servers=0) as bed:
        yield bed


@pytest.fixture
def host(bed):
    return bed.hosts[0]


def session(run_id, **fields):
    data = [f"/var/tmp/new/folder/osmeter-{run_id}-data"]
    usual = {"lock_name": "osmeter", "private_dirs": data, "must_hold": True}
    return fake_roles.session(run_id, **{**usual, **fields})


def ask(host, name, session, user="root", wrapper=(), **arguments):
    root = PLUGINS / "module_utils"
    sources = {
        ".".join(path.relative_to(root).with_suffix("").parts): path.read_text()
        for path in root.rglob("*.py")
    }
    task = {"name": name, "arguments": arguments, "session": session, "controller": {}}
    call = json.dumps({"task": task, "sources": sources})
    module = (PLUGINS / "modules/osmeter_runner.py").read_text()
    module = module.replace("<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>", call)
    done = subprocess.run(
        [*host.enter(), *wrapper, "python3"],
        input=f"import os; os.setuid({USERS[user]})\n{module}",
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def lock(host, run_id, state="acquired", user="root", **fields):
    return ask(host, "lock", session(run_id, **fields), user, state=state)


def copy(host, run_id, script, sha256=None):
    """`script` takes the benchmark's place."""
    program = f"#!/bin/sh\n{script}\n".encode()
    content, sha256 = (
        base64.b64encode(program).decode(),
        sha256 or hashlib.sha256(program).hexdigest(),
    )
    return ask(host, "copy", session(run_id), content=content, sha256=sha256)


def measure(host, run_id, plan="plan", link=None, **step):
    arguments = {"step": {**STEP, **step}, "plan": plan, "settings": [], "link": link or {}}
    return ask(host, "measure", session(run_id), **arguments)


def test_releasing_removes_all_that_locking_made(host):
    assert lock(host, "a") == lock(host, "a") == {"locked": True}
    assert traces(host).count("osmeter-watch") == 1
    assert lock(host, "a", "released") == {"locked": False}
    assert traces(host) == []
    assert list((host.disk / "var/tmp").iterdir()) == []


def test_a_second_run_is_told_who_holds_the_host(host):
    lock(host, "a")
    assert ask(host, "probe", session("b"))["holder"]["who"] == "a@laptop"
    assert "Another run holds it: a@laptop, since noon" in lock(host, "b")["msg"]
    assert "Another run holds it" in ask(host, "restore", session("b"))["msg"]
    assert "Another run holds it" in lock(host, "b", evicts="a", user="student")["msg"]
    assert lock(host, "b", evicts="a")["locked"]
    assert not [trace for trace in traces(host) if "osmeter-a" in trace]
    assert "Another run holds it: b@laptop" in measure(host, "a")["msg"]
    assert "Another run holds it: b@laptop" in lock(host, "a", "released")["msg"]
    assert (host.disk / "var/cache/osmeter/osmeter-b").exists()


def test_a_watchdog_that_cannot_start_fails_the_lock_and_names_the_limit(host):
    own = session("a", folder="/var/tmp/osmeter-a", journal="/var/tmp/osmeter.json")
    reply = ask(host, "lock", own, "student", ["prlimit", "--nproc=2"], state="acquired")
    assert reply["msg"].startswith("Its watchdog cannot start")
    assert PROCESS_LIMIT in reply["msg"]
    assert traces(host) == []


def test_a_lost_lock_is_put_down_to_a_reboot_only_after_one(host):
    lock(host, "a")
    (watchdog,) = (pid for pid, line in host.processes().items() if "osmeter-watch" in line)
    host.run(f"kill -KILL {watchdog}")
    assert "ended its watchdog" in measure(host, "a")["msg"]
    new_boot_id(host)
    assert measure(host, "a")["msg"].endswith(": the host was rebooted.")
    lock(host, "a", "released")
    assert "its files there have been removed" in measure(host, "a")["msg"]


def new_boot_id(host):
    host.run("echo another >/run/boot; mount --bind /run/boot /proc/sys/kernel/random/boot_id")


def test_the_binary_is_copied_once_and_one_that_arrives_changed_is_refused(host):
    lock(host, "a")
    assert [copy(host, "a", ENDS)["changed"] for _ in range(2)] == [True, False]
    assert f"was built as {'0' * 64}" in copy(host, "a", "", sha256="0" * 64)["msg"]


def test_a_folder_that_allows_no_programs_stops_a_run_but_not_a_restore(host):
    host.run("mount -t tmpfs -o noexec tmpfs /var/cache")
    assert "Remount it without noexec" in lock(host, "a")["msg"]
    assert traces(host) == []
    assert lock(host, "b", private_dirs=[])["locked"]


@pytest.mark.parametrize("undo", [["access"], ["access", "tuning"]])
def test_silence_makes_the_watchdog_stop_processes_and_replay_the_journal(host, undo):
    entries = []
    for scope in ("access", "tuning"):
        (host.disk / "tmp" / scope).write_text("changed\n")
        action = {"do": "put_value", "path": f"/tmp/{scope}", "value": "as before"}
        entries.append({"step": scope, "key": scope, "scope": scope, "undo": [action]})
    journal = host.disk / "var/lib/osmeter/journal.json"
    journal.parent.mkdir()
    journal.write_text(json.dumps({"format": 1, "entries": entries}))
    lock(host, "a", undo=undo)
    copy(host, "a", "setsid sleep 999 >/dev/null 2>&1 &")
    measure(host, "a")
    assert "sleep sleep 999" in host.processes().values()
    measure(host, "a", plan="", lease_s=0.2)
    kept = [] if "tuning" in undo else ["var/lib/osmeter", "var/lib/osmeter/journal.json"]
    wait_until(lambda: traces(host) == kept)
    assert "sleep sleep 999" not in host.processes().values()
    assert (host.disk / "tmp/access").read_text() == "as before\n"
    assert (host.disk / "tmp/tuning").read_text() == ("changed\n" if kept else "as before\n")


def test_after_a_reboot_the_same_run_keeps_its_files_and_another_removes_them(bed, host):
    lock(host, "a")
    copy(host, "a", ENDS)
    bed.reboot(host)
    new_boot_id(host)
    assert copy(host, "a", ENDS) == {"changed": False}
    assert measure(host, "a")["changed"]
    bed.reboot(host)
    assert lock(host, "b") == {"locked": True}
    lock(host, "b", "released")
    assert traces(host) == []
    assert list((host.disk / "var/tmp").iterdir()) == []


def test_the_benchmarks_own_file_comes_last_and_untouched(host):
    lock(host, "a")
    copy(host, "a", rf"""printf '\377' >"$4/tool.txt"; {ENDS}; exit 3""")
    files = [(name, base64.b64decode(text)) for name, text in measure(host, "a")["files"]]
    assert files == [("tool.txt", b"\xff"), ("x.jsonl", b'{"type":"end"}\n')]


def test_output_that_is_not_whole_is_a_recoverable_failure_and_is_not_kept(host):
    lock(host, "a")
    hung = "the benchmark hung or was paused, and was stopped after 1 s."
    for script, limit_s, expected in [
        ("trap '' TERM; sleep 999", 1, hung),
        ("kill -KILL $$", 60, "the benchmark was ended by SIGKILL."),
        ("echo half; echo no luck >&2; exit 3", 60, "no luck"),
    ]:
        copy(host, "a", script)
        reply = measure(host, "a", limit_s=limit_s)
        assert (reply["msg"], reply["recoverable"], reply["files"]) == (f"x: {expected}", True, [])
        assert "sleep sleep 999" not in host.processes().values()


def test_a_peer_that_cannot_be_reached_is_explained_once(host):
    lock(host, "a")
    copy(host, "a", f"{ENDS}; exit 3")
    link = {"server": "s", "address": "127.0.0.1", "peer_address": "127.0.0.1", "port": 5300}
    first, second = (measure(host, "a", link=link, uses_server=True) for _ in range(2))
    assert "Connection refused. The peer is not running" in first["msg"]
    assert (len(first["files"]), "failed" in second) == (1, False)


def test_a_peer_is_started_once_and_again_if_it_dies_whatever_the_others_do(host):
    def serve(*words):
        peers = [{"port": n, "client": "c", "arguments": [word]} for n, word in enumerate(words)]
        return ask(host, "peer", session("a"), peers=peers)

    lock(host, "a")
    copy(host, "a", 'echo "$2"; [ "$2" = listening ] && exec sleep 999')
    assert [serve("listening")["changed"] for _ in range(2)] == [True, False]
    lock(host, "a", "idle")
    assert "sleep sleep 999" not in host.processes().values()
    reply = serve("listening", "taken")
    assert reply["notices"] == ["The peer on port 0 had died. It was started again."]
    assert ("did not start on port 1: taken." in reply["msg"], reply["recoverable"]) == (True, True)


def test_a_host_knows_its_own_addresses_and_the_one_that_it_sends_from(host):
    def own(address):
        return ask(host, "probe", session("a"), address=address)["addresses"]

    assert (own(host.test_address), own("198.19.0.77")) == ([host.test_address], [])
    routed = ask(
        host, "link", session("a"), state="routed", destinations=["198.19.0.77", "fd00::1"]
    )
    assert routed == {"sources": {"198.19.0.77": host.test_address}}


def test_trying_the_link_finds_taken_and_closed_ports_and_leaves_nothing(host):
    def link(state, **arguments):
        return ask(host, "link", session("a"), state=state, **arguments)

    here = host.test_address
    assert link("listening", address=here, ports=[22, 5300]) == {"taken": [22], "udp_taken": []}
    assert link("connected", address=here, peer_address=here, ports=[5300, 5301]) == {
        "blocked": [[5301, "Connection refused"]],
        "ignores_echoes": False,
        "drops_udp": False,
    }
    link("closed")
    assert traces(host) == []
