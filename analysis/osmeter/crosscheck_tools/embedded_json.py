"""A tool's JSON report, among the warnings and errors that share its stream."""

import json
import re
from typing import Annotated, TypeVar

import msgspec

from osmeter.crosscheck_tools.refusal import Refused

Report = TypeVar("Report")

# Bounded, so that neither infinity nor NaN passes for a figure.
Amount = Annotated[float, msgspec.Meta(ge=0, le=1e24)]
Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

_OBJECT_START = re.compile(r"^[ \t]*(?=\{)", re.MULTILINE)
_DECODER = json.JSONDecoder(strict=False)


def split_json(tool: str, text: str) -> tuple[list[object], str]:
    """The JSON objects in `text`, and the text that lies round them."""
    objects: list[object] = []
    other_text: list[str] = []
    position = 0
    while start := _OBJECT_START.search(text, position):
        other_text.append(text[position : start.start()])
        try:
            found, position = _DECODER.raw_decode(text, start.end())
        except (ValueError, RecursionError) as error:
            said = " ".join(other_text).strip()
            raise Refused(tool, f"its JSON is cut off or damaged ({error}). {said}") from error
        objects.append(found)
    return objects, "\n".join([*other_text, text[position:]]).strip()


def without_json(tool: str, option: str, other_text: str) -> Refused:
    """The tool failed early, or its text was cut."""
    cause = f"there is neither its closing summary nor the JSON that {option} gives"
    return Refused(tool, other_text and f"{cause}. It says: {other_text}")


def convert(tool: str, found: object, schema: type[Report]) -> Report:
    try:
        return msgspec.convert(found, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refused(tool, f"its JSON is not a whole report ({error})") from error
