import pytest

from osmeter.bundle.opening import Bundle
from osmeter.report.notes.reading import read_notes
from tests.support.browser import browser  # noqa: F401
from tests.support.report_bundles import make_bundle


@pytest.fixture(scope="session")
def pair(tmp_path_factory):
    """The course's experiments, on a client with a server."""
    suspect = {"page_fault.per_byte": "the pages were in the cache"}
    return Bundle(make_bundle(tmp_path_factory.mktemp("pair"), {"alpha": "beta"}, suspect=suspect))


@pytest.fixture
def notes_from(pair, tmp_path):
    def read(content, bundle=pair):
        path = tmp_path / "notes.yml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_notes(path, bundle)

    return read
