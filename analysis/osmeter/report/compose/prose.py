"""The user's own prose, in its places."""

from dataclasses import replace

from osmeter.report.document import Block, Paragraph, Section
from osmeter.report.notes.model import Notes


def led(blocks: list[Block], lead: str) -> list[Block]:
    """`lead` opens the first paragraph, or stands over whatever else comes first."""
    if blocks and isinstance(blocks[0], Paragraph):
        return [replace(blocks[0], lead=lead), *blocks[1:]]
    return [Paragraph("", lead), *blocks] if blocks else []


def own_section(notes: Notes, name: str) -> Section:
    return Section(name.capitalize(), name, notes.discussion.get(name, []))
