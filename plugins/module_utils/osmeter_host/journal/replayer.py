"""Leaves the replay code beside the journal, as one program that needs no controller."""

from __future__ import annotations

import io
import sys
import zipfile

from .. import host as host_module
from .. import processes
from ..host import Host
from . import entries, replay, undo

MAIN = "from osmeter_host.journal.replay import main\n\nraise SystemExit(main())\n"


def install_replayer(host: Host) -> None:
    if host.exists(entries.REPLAYER):
        return
    program = io.BytesIO()
    program.write(f"#!{sys.executable}\n".encode())
    with zipfile.ZipFile(program, "a") as archive:
        archive.writestr("__main__.py", MAIN)
        archive.writestr("osmeter_host/__init__.py", "")
        archive.writestr("osmeter_host/journal/__init__.py", "")
        for module in (host_module, processes, entries, replay, undo):
            source = module.__loader__.get_source(module.__name__)  # type: ignore[union-attr]
            archive.writestr(f"{module.__name__.replace('.', '/')}.py", source)
    host.make_folder(entries.STATE_DIR)
    host.replace(entries.REPLAYER, program.getvalue(), new_mode=0o700)
