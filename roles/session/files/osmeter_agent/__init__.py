"""The part of a run that executes on a host. Python 3.9, standard library only."""


class Refusal(Exception):
    """The operation cannot be done. The message names the cause and the fix."""
