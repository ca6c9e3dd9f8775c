"""The first release's name for crosscheck_tools, which users' own experiments import."""

import sys
from importlib import import_module

for _name in ("embedded_json", "fio", "hyperfine", "iperf3", "likwid", "perf", "ping", "refusal"):
    _module = import_module(f"osmeter.crosscheck_tools.{_name}")
    globals()[_name] = sys.modules[f"{__name__}.{_name}"] = _module
