"""A notes file to fill in. As written, it changes nothing in the report."""

import json
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_atomically
from osmeter.catalog.discovery import specs
from osmeter.report.notes.model import HARDWARE, PROSE

_OPENING = """\
# Your part of the report. Fill in what you like; what is left empty keeps its default. Then:
#   osmeter report BUNDLE --notes notes.yml
# Put text in 'quotes' if it holds a colon or a #, or starts with a symbol.

title:
authors:  # [First Author, Second Author]

# Who did what, and the hours that it took.
contributions:
#  First Author: {work: The CPU and memory sections., hours: 12}
hours:  # of all together, if that is not their sum

# Experiments, areas (cpu, memory, network, files), machine, tuning or summary.
leave_out:  # [core_latency, network]

# Cite one as [@ostep].
references:
#  ostep: 'R. and A. Arpaci-Dusseau. *Operating Systems: Three Easy Pieces*.'

# Figures from data sheets. They go in the machine table and into the default predictions.
hardware:"""
_PREDICTIONS = """
# Your own predictions, in place of the defaults: 120 ns, 1.5 us, 300 cycles, 20 GB/s, 32 KiB.
# The prediction is hardware plus software, so the overhead on a rate or a size is negative.
# One figure after the name, as in 'System call: 150 ns', is a total.
predictions:"""
_DISCUSSION = """
# Markdown, indented under its name: *emphasis*, `code`, lists, tables, $T = a + b$,
# ![A caption](a-file-beside-these-notes.png), [@ostep] and [@fig:memory-latency].
discussion:"""
_HOSTS = """
# Your own text in place of an experiment's method, or of the general one.
methods:
#  syscall: |
#    We call `getppid` in a loop.

# The hardware and predictions above hold for every measured host. For one host, or a server:
# hosts:
#   {host}:
#     hardware:
#       disk_seek: 4 ms
"""


def template_text(bundle: Bundle) -> str:
    manifest = bundle.manifest
    ran = [spec for name, spec in specs().items() if name in manifest.parameters.experiments]
    lines = [
        _OPENING,
        *(f"  {name + ':':<18} # {field.example}" for name, field in HARDWARE.items()),
    ]
    lines.append(_PREDICTIONS)
    for headline in (headline for spec in ran for headline in spec.headline):
        name = json.dumps(headline.label) if ":" in headline.label else headline.label
        lines += [f"  {name}:", "    hardware:", "    software:", "    reason:"]
    lines.append(_DISCUSSION)
    sections = [*PROSE[:-2], *(spec.name for spec in ran), *PROSE[-2:]]
    lines += [f"  {name}: |\n" for name in sections]
    host = next((server or client for client, server in manifest.clients.items()), "NAME")
    return "\n".join(lines) + _HOSTS.format(host=json.dumps(host))


def write_template(bundle: Bundle, out_dir: Path) -> Path:
    """A notes.yml that is already there is left as it is: it may hold the user's work."""
    path = out_dir / "notes.yml"
    if not path.exists():
        write_atomically(path, template_text(bundle).encode())
    return path
