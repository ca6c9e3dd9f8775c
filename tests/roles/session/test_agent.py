"""The agent's lock, watchdog and pieces, on a namespace host."""

import base64
import hashlib
import json
import subprocess

import pytest

from lab.namespaces.host import ENVIRONMENT, USERS
from osmeter.errors import PROCESS_LIMIT
from osmeter.locations import project_root
from tests.support.beds import running_bed, traces
from tests.support.runs import wait_until

_CALL = (
    "import json, os, sys; from osmeter_agent import operations, survey, hold, measuring; "
    "os.setuid(int(sys.argv[1])); print(json.dumps(operations.answer(json.load(sys.stdin))))"
)
PIECE = {"title": "x", "file_name": "x.jsonl", "plan": "", "limit_s": 60, "uses_server": False}


@pytest.fixture
def bed():
    with running_bed(servers=0) as bed:
        source = project_root() / "roles" / "session" / "files" / "osmeter_agent"
        subprocess.run(["cp", "-r", source, bed.hosts[0].folder], check=True)
        yield bed


@pytest.fixture
def host(bed):
    return bed.hosts[0]


def ask(host, operation, user="root", wrapper=(), **request):
    done = subprocess.run(
        [*host.enter(), *wrapper, "python3", "-c", _CALL, str(USERS[user])],
        input=json.dumps({"operation": operation, **request}),
        env={**ENVIRONMENT, "PYTHONPATH": "/run/host"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def session(run_id, **fields):
    return {
        "lock_name": "osmeter",
        "holder": {"run_id": run_id, "who": f"{run_id}@laptop", "since": "noon", "pid": 1},
        "evicts": None,
        "boot_id": "an earlier boot",
        "runs_controller": False,
        "provisioned": True,
        "keep_tuned": False,
        "folder": f"/var/cache/osmeter/osmeter-{run_id}",
        "data_parent": "/var/tmp/new/folder",
        "private_dirs": [f"/var/tmp/new/folder/osmeter-{run_id}-data"],
        **fields,
    }


def claim(host, run_id, script="", lease_s=600, sha256=None, user="root", **fields):
    """`script` takes the benchmark's place."""
    program = f"#!/bin/sh\n{script}\n".encode()
    binary = {
        "base64": base64.b64encode(program).decode(),
        "sha256": sha256 or hashlib.sha256(program).hexdigest(),
    }
    return ask(
        host, "claim", user, session=session(run_id, **fields), lease_s=lease_s, binary=binary
    )


def run_piece(host, run_id, **fields):
    piece = {**PIECE, **fields}
    return ask(
        host, "piece", session=session(run_id), lease_s=600, piece=piece, settings=[], link=None
    )


def test_releasing_removes_all_that_claiming_made(host):
    assert claim(host, "a")["held"]
    assert traces(host) != []
    assert ask(host, "release", session=session("a")) == {"changed": True}
    assert traces(host) == []
    assert list((host.disk / "var/tmp").iterdir()) == []


def test_a_second_claim_is_told_who_holds_the_host(host):
    claim(host, "a")
    assert "Another run holds it: a@laptop, since noon" in claim(host, "b")["msg"]
    assert "Another run holds it" in claim(host, "b", evicts="a", user="student")["msg"]
    assert claim(host, "b", evicts="a")["held"]
    assert not [trace for trace in traces(host) if "osmeter-a" in trace]
    assert "hold on it has ended: it was taken over by b@laptop" in run_piece(host, "a")["msg"]


def test_a_watchdog_that_cannot_start_fails_the_claim_and_names_the_limit(host):
    own = session("a", folder="/var/tmp/osmeter-a")
    reply = ask(host, "claim", "student", ["prlimit", "--nproc=2"], session=own, lease_s=600)
    assert reply["msg"].startswith("Its watchdog cannot start")
    assert PROCESS_LIMIT in reply["msg"]
    assert traces(host) == []


def test_a_lost_hold_is_put_down_to_a_reboot_only_after_one(host):
    claim(host, "a")
    (watchdog,) = (pid for pid, line in host.processes().items() if "osmeter-watch" in line)
    host.run(f"kill -KILL {watchdog}")
    assert "ended its watchdog" in run_piece(host, "a")["msg"]
    host.run("echo another >/run/boot; mount --bind /run/boot /proc/sys/kernel/random/boot_id")
    assert run_piece(host, "a")["msg"].endswith(": the host was rebooted.")
    ask(host, "release", session=session("a"))
    assert "its files there have been removed" in run_piece(host, "a")["msg"]


def test_a_binary_that_arrives_changed_is_refused(host):
    assert f"was built as {'0' * 64}" in claim(host, "a", sha256="0" * 64)["msg"]
    assert traces(host) == []


@pytest.mark.parametrize(("keep_tuned", "arguments"), [(False, "\n"), (True, "--keep-tuned\n")])
def test_silence_makes_the_watchdog_stop_processes_and_replay_the_journal(
    host, keep_tuned, arguments
):
    replayer = host.disk / "var/lib/osmeter/replay"
    replayer.parent.mkdir()
    replayer.write_text('#!/bin/sh\necho "$@" >/tmp/replayed; rm -r /var/lib/osmeter\n')
    replayer.chmod(0o755)
    claim(host, "a", "setsid sleep 999 >/dev/null 2>&1 &", keep_tuned=keep_tuned)
    run_piece(host, "a")
    assert "sleep sleep 999" in host.processes().values()
    ask(host, "keep", session=session("a"), lease_s=0.2)
    wait_until(lambda: traces(host) == [])
    assert "sleep sleep 999" not in host.processes().values()
    assert (host.disk / "tmp/replayed").read_text() == arguments


def test_after_a_reboot_the_same_run_keeps_its_files_and_another_sweeps_them(bed, host):
    claim(host, "a", """echo '{"type":"end"}'""")
    bed.reboot(host)
    assert ask(host, "keep", session=session("a"), lease_s=600)["held"]
    assert run_piece(host, "a")["problems"] == []
    bed.reboot(host)
    claim(host, "b")
    ask(host, "release", session=session("b"))
    assert traces(host) == []
    assert list((host.disk / "var/tmp").iterdir()) == []


def test_a_pieces_own_file_comes_last_and_untouched(host):
    claim(host, "a", r"""printf '\377' >"$4/tool.txt"; echo '{"type":"end"}'; exit 3""")
    files = [(name, base64.b64decode(text)) for name, text in run_piece(host, "a")["files"]]
    assert files == [("tool.txt", b"\xff"), ("x.jsonl", b'{"type":"end"}\n')]


@pytest.mark.parametrize(
    ("script", "limit_s", "expected"),
    [
        (
            "trap '' TERM; sleep 999",
            1,
            "x: the benchmark hung or was paused, and was stopped after 1 s.",
        ),
        ("kill -KILL $$", 60, "x: the benchmark was ended by SIGKILL."),
        ("echo half; echo no luck >&2; exit 3", 60, "x: no luck"),
    ],
)
def test_a_piece_that_is_not_whole_is_a_problem_and_is_not_kept(host, script, limit_s, expected):
    claim(host, "a", script)
    reply = run_piece(host, "a", limit_s=limit_s)
    assert (reply["problems"], reply["files"]) == ([expected], [])
    assert "sleep sleep 999" not in host.processes().values()
