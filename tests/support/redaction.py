"""Looks for planted names in what `pack --redact` makes of a run."""

import re
import tarfile
import tempfile
from pathlib import Path

from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.cli.commands.pack import command as pack

MARKED_FOLDER = '/var/tmp/Zq parent/it\'s "Zq" data'
# That folder; the bed's hosts, users, interface and addresses; the controller's folders.
_MARKERS = re.compile(
    r"Zq|(?:client|server)\d|sudoer|\btest0|198\.1[89]\.0\.|fd00:|osmeter-bed|pytest-",
    re.IGNORECASE,
)


def contents(archive):
    """Every name, header field and byte in it, as one text."""
    with tarfile.open(archive) as tar:
        parts = [(str(entry.get_info()), tar.extractfile(entry).read().decode()) for entry in tar]
    return "\n".join(text for part in parts for text in part)


def figures(path):
    with open_bundle(path) as bundle:
        return [(row.metric, row.params, row.value, row.status) for row in bundle.summary]


def assert_fit_to_publish(folder):
    """Of the latest run under `folder`, if there is one and it is sealed."""
    bundle = folder / "results" / "latest"
    if not (bundle / "SHA256SUMS").exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "redacted.tar.gz")
        pack(bundle, archive, redact=True)
        assert [line for line in contents(archive).split("\n") if _MARKERS.search(line)] == []
        assert figures(archive) == figures(bundle)
        with open_bundle(archive) as redacted:
            pairs = zip(Bundle(bundle).manifest.problems, redacted.manifest.problems, strict=True)
            for problem, kept in pairs:
                print(kept)
                assert kept.count("redacted") <= 4, f"too little is left of: {problem}"
