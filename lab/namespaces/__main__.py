"""`python -m lab.namespaces`: keeps a bed up until Ctrl-C, for runs by hand."""

import argparse
import contextlib
import signal
import sys
import tempfile
from pathlib import Path

from lab.namespaces.bed import Bed, why_no_bed
from lab.namespaces.roots import SUITES, debian_root

parser = argparse.ArgumentParser(prog="python -m lab.namespaces", description=__doc__)
parser.add_argument("--clients", type=int, default=1)
parser.add_argument("--servers", type=int, default=1)
parser.add_argument("--ipv6", action="store_true", help="on the test network")
parser.add_argument("--mbits", type=int, help="shape the test network to this many Mbit/s")
parser.add_argument("--root", help=f"the hosts' root folder, or one of {', '.join(SUITES)}")
arguments = parser.parse_args()
if reason := why_no_bed():
    sys.exit(f"Cannot start: {reason}.")
root = debian_root(arguments.root) if arguments.root in SUITES else arguments.root
if root and not Path(root, "usr/sbin/sshd").exists():
    parser.error(f"{root} holds no usr/sbin/sshd. Name a root folder that has openssh-server")

signal.signal(signal.SIGTERM, signal.default_int_handler)
with (
    contextlib.suppress(KeyboardInterrupt),
    tempfile.TemporaryDirectory(prefix="osmeter-bed-", dir="/var/tmp") as folder,
    Bed(
        Path(folder),
        arguments.clients,
        arguments.servers,
        arguments.ipv6,
        root and Path(root).resolve(),
    ) as bed,
):
    for host in bed.hosts if arguments.mbits else []:
        host.shape(arguments.mbits * 1_000_000)
    print(f"osmeter run --profile smoke -i {bed.inventory()}", flush=True)
    signal.pause()
