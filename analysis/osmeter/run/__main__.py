"""What the task `osmeter_controller` starts. The `osmeter` command would take longer to load."""

import signal
import sys

import msgspec

from osmeter.run.process_limit import limit_blas_threads
from osmeter.run.steps import take_step

# Ansible passes on an interruption as SIGTERM. A file that is half written must still go.
signal.signal(signal.SIGTERM, signal.default_int_handler)
limit_blas_threads()
print(msgspec.json.encode(take_step(sys.stdin.buffer.readline())).decode())
