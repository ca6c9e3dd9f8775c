"""What a shell expects of an installed command."""

import contextlib
import os
import pty
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
COLOUR = re.compile(rb"\x1b\[(\d+;)*(3|4|9|10)[0-8](;\d+)*m")


def test_version_is_that_of_the_package():
    shown = subprocess.check_output([BIN / "osmeter", "--version"], text=True)
    assert shown == f"osmeter {version('osmeter')}\n"


@pytest.mark.parametrize(
    ("line", "completed"), [("osmeter bu", "build"), ("osmeter build --ar", "--arch")]
)
def test_bash_completes_commands_and_options_with_the_script_that_it_is_shown(line, completed):
    session = f"""
        eval "$(osmeter --show-completion)"
        COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _osmeter_completion osmeter
        echo "${{COMPREPLY[@]}}"
    """
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", session], env=environment, text=True).split() == [
        completed
    ]


def on_a_terminal(arguments, folder, **variables):
    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [BIN / "osmeter", *arguments],
        cwd=folder,
        env=inherited | {"TERM": "xterm-256color", **variables},
        stdout=theirs,
        stderr=theirs,
    ) as process:
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
            while chunk := terminal.read(4096):  # Linux ends it with EIO
                shown += chunk
    assert process.returncode == 0, shown
    return shown


def test_no_color_turns_off_the_colour_that_a_terminal_gets(smoke_bundle):
    shown = on_a_terminal(["show", "."], smoke_bundle, NO_COLOR="1")
    assert b"System call" in shown
    assert not COLOUR.search(shown)
    assert COLOUR.search(on_a_terminal(["show", "."], smoke_bundle))
