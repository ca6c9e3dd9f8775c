"""Keeps the bytecode of modules that are imported from zip files.

Ansible sends its library as source with every task. Compiling it again is most of a task's cost
under emulation. Only the guests have this; what the code does is unchanged.
"""

import _imp
import marshal
import os
import zipimport

FOLDER = f"/var/tmp/lab-bytecode-{os.geteuid()}"
compile_source = zipimport._compile_source  # type: ignore[attr-defined]


def compile_once(path: str, source: bytes) -> object:
    kept = f"{FOLDER}/{_imp.source_hash(0, source).hex()}"
    try:
        with open(kept, "rb") as file:
            code = marshal.loads(file.read())
    except (OSError, EOFError):
        code = compile_source(path, source)
        os.makedirs(FOLDER, exist_ok=True)
        with open(f"{kept}.{os.getpid()}", "wb") as new:
            marshal.dump(code, new)
        os.replace(new.name, kept)
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


zipimport._compile_source = compile_once  # type: ignore[attr-defined]
