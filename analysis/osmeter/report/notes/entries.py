"""The notes file's YAML as entries that know their line. Every value stays text, as typed."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import yaml

from osmeter.decoding import decode
from osmeter.errors import BadInput, printable

MAX_BYTES = 256 * 1024
_MOST_BRACKETS = 16
_ADVICE = {
    "mapping values": "If the text holds a colon, put it in quotes; otherwise check the indent.",
    "end of stream": "A quote or a bracket is not closed.",
    "expected ':'": "Text goes after `NAME: |`, indented deeper than the name, and no line of it "
    "less than the first. A name takes a colon and a space.",
    "escape": "Use 'single quotes' around text with a backslash.",
}
_OTHER_ADVICE = (
    "Check that each level has a deeper indent than the name over it, and that each name is "
    "followed by a colon and a space. "
    "If the text starts with a symbol, put it in quotes."
)
_FIXED_SPACES = re.compile("[\u00a0\u2007\u202f\u3000]")  # as pasted from a page or a document
_CUT_SHORT = re.compile(r" +(#\d\S*)")
_LAID_OUT = re.compile(r"^ *(?:```|\|)", re.MULTILINE)  # Markdown's code and tables
Read = TypeVar("Read")


def plain_name(text: str) -> str:
    """A name without its case, spacing and punctuation."""
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


def _has_colon(key: yaml.Node) -> bool:
    return bool(re.compile(r"\s*:").match(str(key.end_mark.buffer), key.end_mark.index))


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str
    line: int
    node: yaml.Node | None

    @property
    def place(self) -> str:
        return printable(f"{self.path}, line {self.line}")

    def error(self, text: str) -> BadInput:
        return BadInput(f"{self.place}: {printable(text)}")

    @property
    def _is_literal(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and self.node.style == "|"

    def at_line(self, number: int) -> "Entry":
        """The same entry, placed at a line of its text, where that can be told."""
        return replace(self, line=self.line + 1 + number) if self._is_literal else self

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_empty(self) -> bool:
        node = self.node
        if isinstance(node, yaml.ScalarNode):
            return node.value.strip() == "" or (not node.style and node.value in ("~", "null"))
        return node is None or not node.value

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(
                f"'{self.name}' takes text. If the text holds a colon, or starts with a bracket, "
                "a brace or a dash, put it in quotes, or on the lines after a |."
            )
        self._check_whole(self.node)
        lines = self.node.value.replace("\t", " ").strip().split("\n")
        return "\n".join(printable(line.rstrip()) for line in lines)

    def _check_whole(self, node: yaml.ScalarNode) -> None:
        """YAML drops, without a word, parts of bare text that were surely meant."""
        source = str(node.start_mark.buffer)
        if node.style:
            return
        if (symbol := source[node.start_mark.index]) in "&!":
            raise self.error(
                f"YAML drops a first word that starts with {symbol}, so put it in quotes."
            )
        if lost := _CUT_SHORT.match(source, node.end_mark.index):
            raise self.error(
                f"'{lost[1][:20]}' starts a comment. To keep it, put the text in quotes; "
                "if it is a comment, put a space after the #."
            )

    def paragraphs(self) -> str:
        """The text, with an empty line between paragraphs whichever way YAML folded it."""
        text = self.text()
        return text if self._is_literal or _LAID_OUT.search(text) else text.replace("\n", "\n\n")

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def items(self) -> list["Entry"]:
        """Those of a list, or this one if it is no list."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        items = (Entry(self.path, self.name, n.start_mark.line + 1, n) for n in self.node.value)
        return [item for item in items if not item.is_empty]

    def entries(self, example: str) -> list["Entry"]:
        """Those under this one that have a value."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error(f"{self.name} must hold lines like '{example}', with that space.")
        found: dict[str, Entry] = {}
        for key, value in self.node.value:
            line = key.start_mark.line + 1
            entry = Entry(self.path, Entry(self.path, "a name", line, key).text(), line, value)
            if entry.is_empty and self.node.flow_style and not _has_colon(key):
                raise entry.error(
                    f"between braces a comma ends the text, so '{entry.name[:40]}' would be lost. "
                    "Put the text in quotes."
                )
            if entry.is_empty:
                continue
            if entry.name in found:
                raise entry.repeats(found[entry.name])
            found[entry.name] = entry
        return list(found.values())

    def repeats(self, earlier: "Entry") -> BadInput:
        return self.error(f"'{self.name}' was already given on line {earlier.line}. Keep one.")

    def choose(self, names: dict[str, str], what: str, choices: str) -> str:
        """What this entry's name means. `names` maps each accepted spelling to its meaning."""
        if self.name in names:
            return names[self.name]
        spellings = {plain_name(name): name for name in reversed(names)}
        if plain_name(self.name) in spellings:
            return names[spellings[plain_name(self.name)]]
        close = difflib.get_close_matches(plain_name(self.name)[:80], spellings, n=1)
        hint = f" Did you mean '{spellings[close[0]]}'?" if close else ""
        raise self.error(f"unknown {what} '{self.name[:80]}'.{hint} {choices}")

    def fields(
        self, names: Iterable[str], what: str, example: str, aliases: dict[str, str] | None = None
    ) -> dict[str, "Entry"]:
        """The entries under this one, by their proper names."""
        proper = {name: name for name in names}
        choices = f"Valid choices: {', '.join(proper)}."
        found: dict[str, Entry] = {}
        for entry in self.entries(example):
            name = entry.choose(proper | (aliases or {}), what, choices)
            if name in found:
                raise entry.repeats(found[name])
            found[name] = entry
        return found


class _Loader(yaml.BaseLoader):
    def fetch_flow_collection_start(self, token_class: type) -> None:
        # The scanner's time grows with the square of the brackets that are open.
        if self.flow_level >= _MOST_BRACKETS:
            raise RecursionError
        super().fetch_flow_collection_start(token_class)


def load(path: Path) -> Entry:
    return read_yaml(path, lambda root: root)


def read_yaml(path: Path, read: Callable[[Entry], Read]) -> Read:
    """YAML has no tabs. Among spaces, one is as wide as the user's editor showed it: that is the
    width at which the file makes sense."""
    text, errors = _text(path), []
    widths = (2, 4, 8) if re.search("^ +[^ #]", text, re.MULTILINE) else (4, 2, 8)
    for spaced in dict.fromkeys(text.expandtabs(width) for width in widths):
        try:
            return read(_parse(path, spaced))
        except BadInput as error:
            errors.append(error)
    # The width that got furthest found the real mistake.
    raise max(errors, key=lambda e: ("not YAML" not in str(e), _line_of(e)))


def _line_of(error: BadInput) -> int:
    return int(found[1]) if (found := re.search(r", line (\d+): ", str(error))) else 0


def _text(path: Path) -> str:
    if not path.exists():
        raise BadInput(
            f"{path} does not exist. `osmeter report` without --notes writes a template to fill in."
        )
    if path.is_dir():
        raise BadInput(f"{path} is a folder. Name the notes file, such as {path / 'notes.yml'}.")
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MAX_BYTES // 1024} KiB for notes.")
    return _FIXED_SPACES.sub(" ", decode(content, path))


def _parse(path: Path, text: str) -> Entry:
    try:
        return Entry(path, "The notes", 1, yaml.compose(text, Loader=_Loader))
    except yaml.MarkedYAMLError as error:
        unclosed = "end of stream" in str(error.problem) or "simple key" in str(error.context)
        mark = (error.context_mark if unclosed else None) or error.problem_mark
        advice = next((v for k, v in _ADVICE.items() if k in str(error.problem)), _OTHER_ADVICE)
        place = Entry(path, "", mark.line + 1 if mark else 1, None)
        raise place.error(f"this is not YAML: {error.problem}. {advice}") from error
    except yaml.reader.ReaderError as error:
        place = Entry(path, "", text.count("\n", 0, error.position) + 1, None)
        raise place.error("there is a control character. Save it as plain text.") from error
    except RecursionError as error:
        raise BadInput(f"{path} is nested too deeply to be a notes file.") from error
