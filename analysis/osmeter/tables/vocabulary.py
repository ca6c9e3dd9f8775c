"""The schema of vocabulary.yml."""

import math
from collections.abc import Set
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct, field

from osmeter.catalog.discovery import load_yaml
from osmeter.params import Params


class Operation(Struct, kw_only=True, forbid_unknown_fields=True, dict=True):
    """One way to name a metric. vocabulary.yml explains the fields."""

    metric: str
    when: list[str]
    also: list[str] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)
    params: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    count: dict[str, list[str]] = field(default_factory=dict)
    size: str | None = None
    assume: Params = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)
    domain: str | None = None
    rated: bool = False
    most: float = math.inf

    @cached_property
    def naming_words(self) -> frozenset[str]:
        return frozenset(" ".join(self.when).split())

    @cached_property
    def choices(self) -> frozenset[str]:
        return frozenset(w for values in self.params.values() for v in values.values() for w in v)

    @cached_property
    def meanings(self) -> frozenset[str]:
        return self.naming_words.union(self.also, self.choices, *self.count.values())

    def is_named_by(self, said: Set[str], beyond: Set[str] = frozenset()) -> bool:
        groups = (set(group.split()) for group in self.when)
        return any(group <= said and not group <= beyond for group in groups)


class Vocabulary(Struct, forbid_unknown_fields=True):
    meanings: dict[str, list[str]]
    filler: list[str]
    foreign: list[str]
    statistics: list[str]
    alternatives: list[set[str]]
    operations: list[Operation]


@cache
def vocabulary() -> Vocabulary:
    return load_yaml(Path(__file__).with_suffix(".yml"), Vocabulary)


def alternatives_to(meanings: Set[str]) -> set[str]:
    """The words of which these choose one, such as read, write and copy. Empty if they say more."""
    fitting = (words for words in vocabulary().alternatives if meanings and meanings <= words)
    return next(fitting, set())
