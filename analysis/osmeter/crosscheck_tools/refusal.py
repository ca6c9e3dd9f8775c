"""Why a tool's output holds no figure."""

from osmeter.errors import BadInput

_LONGEST_REASON = 600


class Refused(BadInput):
    """The run failed, was interrupted or is empty. `reason` is the tool's own where it gave one."""

    def __init__(self, tool: str, reason: str) -> None:
        printable = "".join(c if c.isprintable() else " " for c in reason[: 4 * _LONGEST_REASON])
        self.tool = tool
        self.reason = " ".join(printable.split())[:_LONGEST_REASON].rstrip(".") or "it is empty"
        super().__init__(f"{tool}'s output holds no usable figure: {self.reason}.")
