"""The `osmeter` process. It imports nothing until Ctrl-C can be caught."""

import sys

_INTERRUPTED = 130  # as a shell reports SIGINT
_CRASHED = 3  # Python's own 1 would pass for a finding


def _was_interrupted(error: BaseException | None) -> bool:
    """A library that is interrupted while it loads may raise something else in its place."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def main() -> None:
    try:
        from osmeter.cli.dispatch import dispatch
        from osmeter.cli.streams import standard_streams

        with standard_streams():
            dispatch()
    except (Exception, KeyboardInterrupt) as error:
        if _was_interrupted(error):
            sys.exit(_INTERRUPTED)
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(_CRASHED)
