import pytest

from tests.support.kits import built

SMALL = ["call", "syscall", "memory_bandwidth", "core_latency", "net_connect", "contention"]


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    return built(tmp_path_factory.mktemp("kit") / "kit", only=SMALL)
