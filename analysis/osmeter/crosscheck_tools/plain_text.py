"""Figures that a tool prints as text, with the decimal mark of its locale."""

NUMBER = r"(?<![\d.,])\d{1,20}(?:[.,]\d{1,20})?"


def to_float(number: str) -> float:
    return float(number.replace(",", "."))


def last_lines(text: str) -> str:
    """The end of a run's output, which is where a failing tool says why."""
    lines = [line for line in text.splitlines() if line.strip("-# \t")]
    return " ".join(lines[-2:])
