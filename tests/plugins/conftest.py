import pytest

from tests.support.fake_host import FakeHost


@pytest.fixture
def bare_host(tmp_path):
    return FakeHost(tmp_path / "host")


@pytest.fixture
def host(bare_host):
    """Four cores of two threads, numbered as on most servers."""
    return bare_host.with_cores([(core, core + 4) for core in range(4)])
