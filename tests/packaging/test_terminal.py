"""What a shell expects of an installed command."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent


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
