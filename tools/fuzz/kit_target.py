"""The target for a kit's results."""

import shutil
from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.derive.verify import verify_bundle
from osmeter.errors import Finding
from osmeter.kit.importing import write_bundle
from tests.support.kit_results import as_file, records
from tools.fuzz.target import Target


def kit(scratch: Path) -> Target:
    def read(data: bytes) -> None:
        path, folder = scratch / "results.jsonl", scratch / "bundle"
        path.write_bytes(data)
        shutil.rmtree(folder, ignore_errors=True)
        write_bundle(path, folder)
        try:
            verify_bundle(Bundle(folder))
        except Finding as finding:
            raise AssertionError("the import made a damaged bundle") from finding

    return Target(read, [as_file(records())])
