"""Leaves the replay code beside the journal, as one program that needs no controller."""

from __future__ import annotations

import inspect
import io
import sys
import zipfile

from .. import host as host_module
from ..host import Host
from . import entries, replay, undo

MAIN = "from osmeter_host.journal.replay import main\n\nraise SystemExit(main())\n"


def install_replayer(host: Host) -> None:
    program = io.BytesIO()
    program.write(f"#!{sys.executable}\n".encode())
    with zipfile.ZipFile(program, "a") as archive:
        archive.writestr("__main__.py", MAIN)
        archive.writestr("osmeter_host/__init__.py", "")
        archive.writestr("osmeter_host/journal/__init__.py", "")
        for module in (host_module, entries, replay, undo):
            inside = module.__name__.rpartition("osmeter_host.")[2].replace(".", "/")
            archive.writestr(f"osmeter_host/{inside}.py", inspect.getsource(module))
    host.make_folder(entries.STATE_DIR)
    host.replace(entries.REPLAYER, program.getvalue(), new_mode=0o700)
