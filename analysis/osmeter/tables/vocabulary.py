"""The schema of vocabulary.yml."""

from functools import cache
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct, field

from osmeter.params import Params


class Operation(Struct, kw_only=True, forbid_unknown_fields=True):
    """One way to name a metric. vocabulary.yml explains the fields."""

    metric: str
    when: list[str]
    also: list[str] = field(default_factory=list)
    params: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    count: dict[str, list[str]] = field(default_factory=dict)
    assume: Params = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)
    domain: str | None = None

    def meanings(self) -> frozenset[str]:
        selectors = [words for values in self.params.values() for words in values.values()]
        groups = [*(group.split() for group in self.when), self.also, *selectors]
        return frozenset(word for group in [*groups, *self.count.values()] for word in group)


class Vocabulary(Struct, forbid_unknown_fields=True):
    meanings: dict[str, list[str]]
    filler: list[str]
    foreign: list[str]
    operations: list[Operation]


@cache
def vocabulary() -> Vocabulary:
    text = Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")
    return msgspec.convert(yaml.safe_load(text), Vocabulary)
