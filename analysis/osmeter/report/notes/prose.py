"""The notes' Markdown as blocks of a document. HTML, LaTeX and Typst in it stay text."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate, count, groupby

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from osmeter.errors import BadInput
from osmeter.report import maths
from osmeter.report.document import (
    Block,
    Cell,
    Code,
    Column,
    Gallery,
    Nested,
    Picture,
    Row,
    Span,
    Spans,
    Table,
    marked_up,
    plain_text,
)
from osmeter.report.notes.entries import Entry
from osmeter.report.notes.figures import figure_name, read_figure
from osmeter.report.notes.model import ALWAYS_CITED
from osmeter.report.numbering import POINTERS

# As in Pandoc. So "$5 and $10" is money, and "35$\mu$s" is maths.
# The first rule keeps what programmers mean literally: 4*1024*1024, __asm__, and "$5, in US$".
_RULES = {
    "text": re.compile(
        r"((?<=[^\W_])\*(?=[^\W_])|__\w{1,80}__|\$(?=\d[^$\s\\^_=+<>]{0,80}\s[^$\\^_=+<>]{0,2000}\$))"
    ),
    "display": re.compile(r"\$\$((?:\\.|[^$\\]){1,2000})\$\$", re.DOTALL),
    "maths": re.compile(r"\$(?=\S)((?:\\.|[^$\\`]){1,2000})(?<=\S)\$(?!\d)", re.DOTALL),
    "citation": re.compile(r"\[(@[^\[\]]{1,400})\](?!\()"),
}
_CITED = re.compile(r"@?([^\s,]*)(.*)", re.DOTALL)
_WEB = re.compile(r"(?:https?://|mailto:).{1,2000}", re.IGNORECASE)
_DEEPEST = 4  # LaTeX's limit
_MOST_COLUMNS = 12
_MOST = {"formulas": 500, "figures": 50}


def _inline_rule(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _RULES.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                token = state.push(kind, "", 0)
                token.content, token.markup = found[1], found[0]
            state.pos = found.end()
            return True
    return False


# The rules that are off would swallow or change what was typed as plain text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.disable(["code", "entity", "hr", "reference"])
_PARSER.inline.ruler.before("escape", "maths_and_citations", _inline_rule)


def _depth(token: Token) -> int:
    inner = token.children or []
    return max([0, *accumulate(each.nesting for each in inner), *map(_depth, inner)])


def _tree(tokens: list[Token], entry: Entry) -> SyntaxTreeNode:
    for token in tokens:
        if _depth(token) > _DEEPEST:
            at = entry.at_line(token.map[0] if token.map else 0)
            raise at.error(f"emphasis and links go {_DEEPEST} deep at most. Write \\* for a star.")
    return SyntaxTreeNode(tokens)


@dataclass
class Prose:
    """Reads all the prose of one notes file."""

    references: list[str] = field(default_factory=list)  # the keys of the user's own
    pointers: dict[str, str] = field(default_factory=dict)  # where each anchor is pointed at
    warnings: list[str] = field(default_factory=list)
    _names: set[str] = field(default_factory=set)
    _used: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_MOST, 0))

    def blocks(self, entry: Entry) -> list[Block]:
        return self._blocks(_tree(_PARSER.parse(entry.paragraphs()), entry), entry, 0)

    def line(self, entry: Entry) -> Spans:
        """For text that must be one paragraph."""
        return self._spans(_tree(_PARSER.parseInline(entry.text()), entry).children, entry)

    def _blocks(self, parent: SyntaxTreeNode, entry: Entry, depth: int) -> list[Block]:
        blocks: list[Block] = []
        for node in parent.children:
            at = entry.at_line(node.map[0] if node.map else 0)
            if node.type == "paragraph":
                blocks += self._paragraph(node.children[0], at)
            elif node.type == "heading":
                blocks.append(marked_up(Span("", "strong", self._spans(node.children, at))))
            elif node.type == "fence":
                blocks.append(Code(node.content.rstrip("\n")))
            elif node.type == "table":
                blocks.append(self._table(node, at))
            elif depth == _DEEPEST:
                raise at.error(f"lists and quotations go {_DEEPEST} deep at most.")
            elif node.type == "blockquote":
                blocks.append(Nested("quote", [self._blocks(node, entry, depth + 1)]))
            else:
                items = [self._blocks(item, entry, depth + 1) for item in node.children]
                start = int(node.attrs.get("start", 1))
                blocks.append(Nested("number" if node.tag == "ol" else "bullet", items, start))
        return blocks

    def _paragraph(self, inline: SyntaxTreeNode, at: Entry) -> list[Block]:
        """A figure stands apart from the words round it."""
        blocks: list[Block] = []
        for is_figure, nodes in groupby(inline.children, lambda node: node.type == "image"):
            if is_figure:
                blocks += [Gallery([self._figure(node, at)]) for node in nodes]
                continue
            spans = self._spans(list(nodes), at)
            if any(span.text.strip() or span.target or span.spans for span in spans):
                blocks.append(marked_up(*spans))
        return blocks

    def _table(self, node: SyntaxTreeNode, at: Entry) -> Table:
        head, *body = (row.children for part in node.children for row in part.children)
        if len(head) > _MOST_COLUMNS:
            raise at.error(f"a page holds {_MOST_COLUMNS} columns at most. Split the table.")
        columns = []
        for cell in head:
            spans, right = self._spans(cell.children, at), "right" in str(cell.attrs)
            columns.append(Column(plain_text(spans), numeric=right, spans=spans))
        lines = ([self._spans(cell.children, at) for cell in row] for row in body)
        rows = [Row([Cell(plain_text(spans), spans=spans) for spans in line]) for line in lines]
        return Table(self._unique("notes-table"), "", columns, rows)

    def _figure(self, node: SyntaxTreeNode, at: Entry) -> Picture:
        self._count("figures", at)
        try:
            picture = read_figure(at.path.parent, str(node.attrs["src"]))
        except BadInput as error:
            raise at.error(str(error)) from error
        spans = self._spans(node.children, at)
        name = self._unique(picture.name.rstrip("-"))
        return replace(picture, name=name, caption=plain_text(spans), spans=spans)

    def _spans(self, nodes: list[SyntaxTreeNode], at: Entry) -> Spans:
        return tuple(span for node in nodes for span in self._span(node, at))

    def _span(self, node: SyntaxTreeNode, at: Entry) -> Spans:
        match node.type:
            case "inline":
                return self._spans(node.children, at)
            case "em" | "strong":
                inner = self._spans(node.children, at)
                return (Span("", "em" if node.type == "em" else "strong", inner),)
            case "link":
                inner, address = self._spans(node.children, at), str(node.attrs["href"])
                if _WEB.fullmatch(address):
                    return (Span("", "link", inner, address),)
                return (Span("["), *inner, Span(f"]({address})"))
            case "image":
                raise at.error("a figure goes in a paragraph of its own, under `discussion`.")
            case "code_inline":
                return (Span(node.content, "code"),)
            case "softbreak" | "hardbreak":
                return (Span(" ", "text" if node.type == "softbreak" else "break"),)
            case "maths" | "display":
                return (self._formula(node, at),)
            case "citation":
                return self._citation(node, at)
        if "![" in node.content:
            self._warn(at, "this is not a figure", "put a path that has spaces in <brackets>")
        return (Span(node.content),)

    def _formula(self, node: SyntaxTreeNode, at: Entry) -> Span:
        self._count("formulas", at)
        try:
            return Span(maths.checked(node.content), "maths" if node.type == "maths" else "display")
        except ValueError as error:
            self._warn(at, f"'{' '.join(node.markup.split())[:40]}' is not a formula", str(error))
            return Span(node.markup)

    def _citation(self, node: SyntaxTreeNode, at: Entry) -> Spans:
        """[@key], [@key, p. 3; @other], or a pointer: [@fig:NAME], [@tbl:NAME]."""
        prefix, _, name = node.content[1:].partition(":")
        if prefix in POINTERS:
            anchor = f"{POINTERS[prefix]}-{figure_name(name)}"
            self.pointers.setdefault(anchor, at.place)
            return (Span("", "pointer", target=anchor),)
        keys = dict.fromkeys([*self.references, *ALWAYS_CITED])
        numbers = {key: str(number) for number, key in enumerate(keys, 1)}
        parts = [_CITED.findall(part.strip())[0] for part in node.content.split(";")]
        if not self.references and any(key not in numbers for key, _ in parts):
            self._warn(at, f"'{node.markup[:40]}' is not a citation", "there are no `references`")
            return (Span(node.markup),)
        spans, between = [], Span("; " if "," in node.content else ", ")
        for key, rest in parts:
            choices = f"Valid choices: {', '.join(numbers)}."
            number = replace(at, name=key).choose(numbers, "reference", choices)
            cited = Span(number, "pointer", target=f"reference-{number}")
            spans += [between, cited, *([Span(rest)] if rest else [])]
        return (Span("["), *spans[1:], Span("]"))

    def _unique(self, wanted: str) -> str:
        names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        self._names.add(name := next(name for name in names if name not in self._names))
        return name

    def _count(self, what: str, at: Entry) -> None:
        self._used[what] += 1
        if self._used[what] > _MOST[what]:
            raise at.error(f"the notes may have {_MOST[what]} {what} at most.")

    def _warn(self, at: Entry, what: str, why: str) -> None:
        self.warnings.append(f"{at.place}: {what}, so it is shown as typed: {why}.")
