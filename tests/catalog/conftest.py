from tests.support.comparing import cli  # noqa: F401
