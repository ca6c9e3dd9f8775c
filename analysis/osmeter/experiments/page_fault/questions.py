"""A faulted byte against a byte of RAM."""

from osmeter.report import costs
from osmeter.report.results import Results
from osmeter.report.wording import quote, ratio_text


def _per_byte(results: Results) -> str:
    byte = results.row("page_fault.per_byte")
    ram = results.row("memory.level.latency", level="RAM")
    return (
        f"Spread over its page, a major fault costs {quote(byte)} a byte, which is "
        f"{ratio_text(byte, ram)} times one access to RAM ({quote(ram)}). That access brings a "
        f"line of {costs.LINE_BYTES} bytes, so byte for byte the fault costs "
        f"{ratio_text(byte, ram, costs.LINE_BYTES)} times as much."
    )


QUESTIONS = {"How does a faulted byte compare with a byte from RAM?": _per_byte}
