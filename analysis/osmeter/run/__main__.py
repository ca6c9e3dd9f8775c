"""How the playbooks call a stage: its name is the argument, its request is on standard input.

Apart from the `osmeter` command, whose start-up a run would otherwise pay for at every stage.
"""

import signal
import sys

import msgspec

from osmeter.run.process_limit import spare_threads
from osmeter.run.stages import run_stage

# Ansible passes on an interruption as SIGTERM. A file that is half written must still go.
signal.signal(signal.SIGTERM, signal.default_int_handler)
spare_threads()
reply = run_stage(sys.argv[1], sys.stdin.buffer.read())
print("\x1e" + msgspec.json.encode(reply).decode())
