"""Numbers a document's figures and tables, alike in every format, and fills in its pointers."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from osmeter.errors import BadInput
from osmeter.report.document import Document, Picture, Span, Table, plain_text

POINTERS = {"fig": "figure", "tbl": "table"}  # as the notes write them, and in an anchor


def _rebuilt(part: Any, change: Callable[[Any], Any]) -> Any:
    """A copy, with `change` applied from the inside out."""
    if isinstance(part, list | tuple):
        return type(part)(_rebuilt(each, change) for each in part)
    if not is_dataclass(part) or isinstance(part, type):
        return part
    inner = {f.name: _rebuilt(getattr(part, f.name), change) for f in fields(part)}
    return change(replace(part, **inner))


def _unknown(anchor: str, numbers: Mapping[str, str], place: str) -> BadInput:
    short, kind = next(pair for pair in POINTERS.items() if anchor.startswith(pair[1]))
    names = [name.removeprefix(f"{kind}-") for name in numbers if name.startswith(kind)]
    return BadInput(
        f"{place}: this report has no {kind} [@{short}:{anchor.removeprefix(f'{kind}-')}]. "
        f"Valid choices: {', '.join(names) or 'none'}."
    )


def numbered(document: Document, places: Mapping[str, str]) -> Document:
    """`places` says where the notes point at each anchor. Folded details get no number."""
    tables = sorted(document.tables(details=False), key=lambda table: table.folded)
    captioned, pictures = (t for t in tables if t.caption), document.pictures(details=False)
    numbers = {table.anchor: f"Table {n}" for n, table in enumerate(captioned, 1)}
    numbers |= {picture.anchor: f"Figure {n}" for n, picture in enumerate(pictures, 1)}

    def change(part: Any) -> Any:
        if isinstance(part, Span):
            if part.kind != "pointer" or part.text:
                return part
            if part.target not in numbers:
                raise _unknown(part.target, numbers, places[part.target])
            return replace(part, text=numbers[part.target])
        if isinstance(part, Table | Picture):
            return replace(part, number=numbers.get(part.anchor, ""))
        if getattr(part, "spans", ()) and hasattr(part, "text"):
            return replace(part, text=plain_text(part.spans))
        return part

    return replace(document, sections=_rebuilt(document.sections, change))
