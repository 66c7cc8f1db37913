"""An account is all that one source says of a subject, under one command."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

from pipeline.judge.catalog import Excerpt
from pipeline.model.finding import Evidence
from pipeline.read.facts.choices import Choices
from pipeline.read.facts.defaults import Default
from pipeline.read.facts.values import value_of
from pipeline.read.statements import Statement, padded
from pipeline.read.words import squash, words

Fact = Literal["default", "choices", "aliases"]
F = TypeVar("F")


class Said(NamedTuple):
    excerpt: Excerpt
    statement: Statement

    @property
    def source(self) -> str:
        return self.excerpt.source

    def cite(self) -> Evidence:
        return self.excerpt.cite(self.statement)


class Stated(NamedTuple, Generic[F]):
    fact: F
    said: Said


class Home(NamedTuple):
    source: str
    scope: str


def said_in(excerpts: Iterable[Excerpt]) -> list[Said]:
    return [Said(excerpt, statement) for excerpt in excerpts for statement in excerpt.statements]


@dataclass
class Account:
    excerpts: list[Excerpt]

    @property
    def source(self) -> str:
        return self.excerpts[0].source

    @cached_property
    def definitions(self) -> list[Excerpt]:
        """The other excerpts are remarks in prose."""
        return [excerpt for excerpt in self.excerpts if excerpt.defines]

    @cached_property
    def defaults(self) -> list[Stated[Default]]:
        """Those in a definition outrank those in a remark."""
        found = [Stated(default, Said(e, statement)) for e in self.excerpts for default, statement in e.facts.defaults]
        return [stated for stated in found if stated.said.excerpt.defines] or found

    @cached_property
    def choices(self) -> Stated[Choices] | None:
        lists = ((excerpt, *excerpt.facts.choices) for excerpt in self.excerpts if excerpt.facts.choices)
        found = (Stated(choices, Said(excerpt, statement)) for excerpt, choices, statement in lists)
        return max(found, key=lambda stated: stated.fact.firmness, default=None)

    @cached_property
    def aliases(self) -> dict[str, Said]:
        return {alias: Said(e, statement) for e in self.excerpts for alias, statement in e.facts.aliases.items()}

    @cached_property
    def _words(self) -> str:
        return "".join(padded(words(excerpt.passage.text)) for excerpt in self.definitions)

    def has(self, value: str) -> bool:
        """Whether the value stands anywhere in its definitions, as a fact or not."""
        return padded(words(value)) in self._words

    @property
    def keyed(self) -> dict[Fact, dict[str, object]]:
        return {
            "default": {value_of(default.written): " ".join(default.condition) for default, _ in self.defaults},
            "choices": dict.fromkeys(self.choices.fact.lowered if self.choices else (), True),
            "aliases": dict.fromkeys(self.aliases, True),
        }

    @cached_property
    def outline(self) -> list[object]:
        """Equal for two accounts that differ only in markup and line breaks."""
        return [(e.defines, e.passage.names, e.passage.trail[-1:], squash(e.passage.text)) for e in self.excerpts]


def accounts(excerpts: list[Excerpt]) -> dict[Home, Account]:
    """A remark joins the definitions in its source, if those are all under one command."""
    grouped: dict[Home, list[Excerpt]] = defaultdict(list)
    for excerpt in excerpts:
        homes = [] if excerpt.defines else [home for home in grouped if home.source == excerpt.source]
        grouped[homes[0] if len(homes) == 1 else Home(excerpt.source, excerpt.scope)].append(excerpt)
    return {home: Account(group) for home, group in grouped.items()}
