"""The user's own prose, as paragraphs."""

import re

from osmeter.report.document import Block, Paragraph


def paragraphs(text: str, lead: str = "") -> list[Block]:
    """An empty line starts a new paragraph. `lead` opens the first."""
    parts = filter(None, (" ".join(part.split()) for part in re.split(r"\n\s*\n", text)))
    return [Paragraph(part, "" if number else lead) for number, part in enumerate(parts)]
