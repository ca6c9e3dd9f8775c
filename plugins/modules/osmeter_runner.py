#!/usr/bin/python
"""Runs one task of the package osmeter_host, whose source is among its arguments.

It is a JSONARGS module, not an AnsiballZ one: that starts several times faster, needs no room on
the host's disk, and lets the watchdog outlive it. Tasks reach it through action/osmeter_host.py.
"""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("It has no Python 3.9 or later. Install one, and set ansible_python_interpreter.")
if "" in sys.path:  # nothing is imported from the login's folder
    sys.path.remove("")

import importlib.machinery
import json
import types

CALL = json.loads(r"""<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>""")
SOURCES = CALL["sources"]


class Importer:
    def find_spec(self, name: str, *_: object) -> object:
        is_package = name + ".__init__" in SOURCES
        spec = importlib.machinery.ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return spec if is_package or name in SOURCES else None

    def create_module(self, spec: object) -> None:
        pass

    def get_source(self, name: str) -> str:
        return str(SOURCES.get(name) or SOURCES[name + ".__init__"])

    def exec_module(self, module: types.ModuleType) -> None:
        exec(compile(self.get_source(module.__name__), module.__name__, "exec"), vars(module))


sys.meta_path.insert(0, Importer())  # type: ignore[arg-type]
print(json.dumps(importlib.import_module("osmeter_host.tasks").run(**CALL["task"])))
