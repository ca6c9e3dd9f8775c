"""How the playbooks call a stage: its name is the argument, its request is on standard input.

Apart from the `osmeter` command, whose start-up a run would otherwise pay for at every stage.
"""

import sys

import msgspec

from osmeter.run.stages import run_stage

reply = run_stage(sys.argv[1], sys.stdin.buffer.read())
print("\x1e" + msgspec.json.encode(reply).decode())
