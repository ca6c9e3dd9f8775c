"""Prose that others wrote, in its places: the user's, and a spec's."""

from dataclasses import replace

from osmeter.report.document import Block, Paragraph, Section, Span, marked_up
from osmeter.report.notes.model import Notes


def led(blocks: list[Block], lead: str) -> list[Block]:
    """`lead` opens the first paragraph, or stands over whatever else comes first."""
    if blocks and isinstance(blocks[0], Paragraph):
        return [replace(blocks[0], lead=lead), *blocks[1:]]
    return [Paragraph("", lead), *blocks] if blocks else []


def spec_text(text: str, lead: str) -> Paragraph:
    """A spec's only markup is `code`."""
    parts = enumerate(text.split("`"))
    return marked_up(*(Span(part, "code") if n % 2 else part for n, part in parts), lead=lead)


def own_section(notes: Notes, name: str) -> Section:
    return Section(name.capitalize(), name, notes.discussion.get(name, []))
