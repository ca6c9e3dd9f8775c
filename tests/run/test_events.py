"""What the steps and the hosts' tasks tell `osmeter run`, through a real pipe."""

import errno
import json
import os
import runpy
from types import SimpleNamespace

import msgspec
import pytest

from osmeter.errors import BadInput
from osmeter.locations import project_root
from osmeter.run import events
from osmeter.run.progress import Progress
from osmeter.run.steps import take_step
from tests.support.views import assigned, view_of


@pytest.fixture
def received(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "events")
    monkeypatch.setenv(events.PIPE_VARIABLE, str(tmp_path / "events"))
    pipe = os.open(tmp_path / "events", os.O_RDWR | os.O_NONBLOCK)
    yield lambda: list(map(events.DECODER.decode, os.read(pipe, 65536).splitlines()))
    os.close(pipe)


def test_a_message_goes_to_the_launcher_and_is_not_printed_too(received, capsys):
    events.say("two\nlines")
    assert (received(), capsys.readouterr().out) == ([events.Remark("two\nlines")], "")


def test_with_no_launcher_it_is_one_line_for_the_task_and_has_no_control_codes(capsys):
    events.say("two\nlines\x1b[2J")
    (line,) = capsys.readouterr().out.splitlines()
    assert json.loads(line) == "two\nlines?[2J"


def test_what_provisioning_could_not_do_is_told_at_once(received, monkeypatch):
    action = runpy.run_path(project_root() / "plugins/action/osmeter_host.py")["ActionModule"]
    monkeypatch.setattr("ansible.plugins.action.ActionBase.run", lambda *_: {})
    task = action.__new__(action)
    task._task = SimpleNamespace(action="osmeter_setting", args={})
    task._display = SimpleNamespace(display=None, warning=None)
    task._call = lambda *_: {"notices": ["nfs_mount: timed out"], "failed": True, "msg": "Lost."}
    task.run(task_vars={"inventory_hostname": "a"})
    assert received() == [events.Remark("a: nfs_mount: timed out"), events.Failure("a: Lost.")]


def test_a_number_that_an_old_ansible_made_text_of_is_read():
    view = view_of({"a": {"ansible_connection": "local"}}, step="read_inventory")
    view.poll_interval_s = "0.001"
    assert "every millisecond" in take_step(msgspec.json.encode(view)).problems[0].text


def test_a_step_that_fails_before_the_lock_fails_its_task_and_gives_its_status(received):
    result = take_step(msgspec.json.encode(view_of({}, step="read_inventory")))
    assert result["failed"]
    assert received() == [events.Activity("Logging in"), events.Failed(2, result["msg"])]


@pytest.mark.parametrize(
    ("error", "status", "text"),
    [
        (BadInput("It cannot be resumed."), 2, "It cannot be resumed."),
        (OSError(errno.ENOSPC, "No space"), 3, "On the controller: No space. Make room there."),
        (KeyError("x"), 3, "A fault in osmeter."),
    ],
)
def test_under_the_lock_it_ends_the_work_but_lets_the_hosts_be_restored(
    received, monkeypatch, error, status, text
):
    def fail(*_):
        raise error

    monkeypatch.setattr("osmeter.run.schedule.plan", fail)
    view = view_of({"a": {}}, step="plan")
    view.run = assigned(view)
    run = take_step(msgspec.json.encode(view))
    assert [(each.status, each.text.partition("\n")[0]) for each in run.errors] == [(status, text)]
    assert (view.run.hosts["a"].provision, run.hosts["a"].provision) == (True, False)
    assert [type(event) for event in received()] == [events.Activity]


def test_a_step_that_several_clients_begin_is_shown_once(capsys):
    progress = Progress(plain=True)
    progress.plan([("timer", 10), ("syscall", 10)])
    for number in (1, 1, 2, 2):
        progress.step(number)
    lines = capsys.readouterr().out.splitlines()
    assert [line.partition(" (")[0] for line in lines] == ["[1/2] timer", "[2/2] syscall"]
