import pytest

from lab.vm import bed


@pytest.fixture(scope="session")
def guests():
    """Each test starts them from the snapshot it needs; this stops them at the end."""
    yield
    bed.down()
