import pytest

from tests.support.comparing import cli, invented_run  # noqa: F401


@pytest.fixture(scope="session")
def usual(tmp_path_factory):
    """A whole run with a server. Do not change it."""
    return invented_run(tmp_path_factory.mktemp("usual"), clients={"alpha": "beta"})
