"""Keeps the bytecode of modules that are imported from zip files.

Ansible sends its library as source with every task. Compiling it again is most of a task's cost
under emulation. Only the guests have this; what the code does is unchanged.
"""

import _imp
import marshal
import os
import zipimport

FOLDER = f"/var/tmp/lab-bytecode-{os.geteuid()}"
compile_source = zipimport._compile_source


def compile_once(path, source):
    kept = f"{FOLDER}/{_imp.source_hash(0, source).hex()}"
    try:
        with open(kept, "rb") as file:
            code = marshal.loads(file.read())
    except (OSError, EOFError):
        code = compile_source(path, source)
        os.makedirs(FOLDER, exist_ok=True)
        with open(f"{kept}.{os.getpid()}", "wb") as file:
            marshal.dump(code, file)
        os.replace(file.name, kept)
    _imp._fix_co_filename(code, path)
    return code


zipimport._compile_source = compile_once
