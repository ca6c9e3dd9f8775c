"""How the process ends when its reader goes away, on Ctrl-C, and on a fault of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.comparing import invented_run
from tests.support.kept_bundles import FIXTURES
from tests.support.nights import quiet, stepped, written
from tests.support.runs import LOCAL_INVENTORY

MODULE = [sys.executable, "-m", "osmeter"]
SCRIPT = [str(Path(sys.executable).with_name("osmeter"))]
# Acts when the named module is first imported, so that the moment is exact.
TRAP = """
import signal, sys
def interrupt():
    signal.raise_signal(signal.SIGINT)
def disguise():
    try:
        interrupt()
    except BaseException:
        raise ImportError("the C extension failed to load")
def crash():
    raise ZeroDivisionError
class Trap:
    def find_spec(self, name, *_):
        if name == {module!r}:
            {action}()
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Trap())
"""


def unread(*arguments, unbuffered=""):
    """The exit status when nobody reads the output or the errors."""
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with os.fdopen(writer) as pipe:
        command = [*MODULE, *map(str, arguments)]
        return subprocess.call(command, stdout=pipe, stderr=pipe, env=environment)


@pytest.mark.parametrize(("nights", "status"), [(quiet(4), 0), (stepped(2, factor=2), 1)])
def test_a_closed_pipe_changes_no_verdict(tmp_path, nights, status):
    written(tmp_path, nights)
    assert unread("history", tmp_path) == status


def test_a_closed_pipe_costs_no_file(tmp_path):
    bundle, page = invented_run(tmp_path / "a", only=["syscall"]), tmp_path / "page.html"
    assert unread("compare", bundle, bundle, "--json", "--html", page, unbuffered="1") == 0
    assert "reproduced" in page.read_text()


@pytest.mark.parametrize(("argument", "status"), [("--help", 0), ("--version", 0), ("shwo", 2)])
def test_a_closed_pipe_changes_no_other_status(argument, status):
    assert unread(argument) == status


@pytest.mark.slow
def test_a_closed_pipe_does_not_break_a_verbose_playbook():
    assert unread("doctor", "-v", "-i", LOCAL_INVENTORY, "--only", "loop") == 0


def test_a_locale_without_the_micro_sign_still_gets_its_table():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        "µs" in subprocess.check_output([*MODULE, "show", FIXTURES[-1]], env=environment).decode()
    )


def trapped(folder, command, module, action):
    (folder / "sitecustomize.py").write_text(TRAP.format(module=module, action=action))
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run([*command, "show"], capture_output=True, text=True, env=environment)


@pytest.mark.parametrize(
    ("command", "module", "action"),
    [
        (MODULE, "typer", "interrupt"),
        (SCRIPT, "typer", "interrupt"),
        (SCRIPT, "osmeter.errors", "interrupt"),
        (SCRIPT, "osmeter.cli.commands.run", "interrupt"),
        (SCRIPT, "osmeter.bundle.opening", "disguise"),
    ],
)
def test_ctrl_c_while_it_starts_prints_nothing(tmp_path, command, module, action):
    done = trapped(tmp_path, command, module, action)
    assert (done.returncode, done.stderr) == (130, "")


def test_a_crash_is_shown_and_does_not_pass_for_a_finding(tmp_path):
    done = trapped(tmp_path, MODULE, "osmeter.bundle.opening", "crash")
    assert done.returncode == 3
    assert "ZeroDivisionError" in done.stderr
