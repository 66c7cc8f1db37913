"""A definition is all that one source says of a name under one command: its entries, and remarks in prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.model.finding import Evidence
from pipeline.read.facts.choices import Choices, Firmness
from pipeline.read.facts.standing import Standing
from pipeline.read.facts.stated import Facts, facts_of, has_cue
from pipeline.read.facts.values import value_of
from pipeline.read.names import Name
from pipeline.read.passages import Passage
from pipeline.read.statements import Origin, Statement, padded
from pipeline.read.words import words

WITH_A_VALUE = re.compile(r"`?--[\w-]++[ =][a-z][a-z\d-]*+`?")  # `--mode old`
OPENING = 400  # characters of a long entry that stand for it as evidence; whole sentences are taken


@dataclass(eq=False)
class Definition:
    name: Name  # as its entries write it
    origin: Origin
    scope: str = ""  # the command that it lies under, in full
    entries: dict[Passage, list[Statement]] = field(default_factory=dict)
    remarks: list[tuple[Statement, Facts]] = field(default_factory=list)

    @property
    def source(self) -> str:
        return self.origin.source

    @property
    def is_weak(self) -> bool:
        """Whether no entry describes the name.

        It then stands only in a synopsis, a tag or a heading about something else.
        """
        return all(passage.weak for passage in self.entries)

    @property
    def names(self) -> list[Name]:
        """All the names that its entries define."""
        return list(dict.fromkeys(name for passage in self.entries for name in passage.names))

    @cached_property
    def statements(self) -> list[Statement]:
        """The statements of its entries, with weak entries last, and then those of its remarks."""
        entries = sorted(self.entries.items(), key=lambda entry: entry[0].weak)
        return [*(s for _, said in entries for s in said), *(statement for statement, _ in self.remarks)]

    @property
    def head(self) -> Statement:
        return self.statements[0]

    @cached_property
    def facts(self) -> Facts:
        """The facts of its entries and remarks, merged. What an entry states outranks a remark."""
        merged = Facts()
        in_entries = list(self._facts_of_entries())
        for facts in (*in_entries, *(facts for _, facts in self.remarks)):
            if facts in in_entries or not any(own.defaults for own in in_entries):
                merged.defaults += facts.defaults
            if facts.choices:
                merged.offer_choices(*facts.choices)
            merged.aliases |= facts.aliases
            merged.standing = facts.standing | merged.standing
        return merged

    def _facts_of_entries(self) -> Iterator[Facts]:
        for passage, statements in self.entries.items():
            facts = facts_of(passage, statements, self.name)
            if WITH_A_VALUE.fullmatch(passage.signature) and len(self.entries) > 1:
                facts.standing.clear()  # what befalls one value does not befall the flag
            yield facts

    @cached_property
    def standing(self) -> dict[Standing, Statement]:
        titles = (" ".join((*passage.trail[-1:], passage.text)) for passage in self.entries)
        return self.facts.standing if self.remarks or any(map(has_cue, titles)) else {}

    @property
    def is_tombstone(self) -> bool:
        return Standing.REMOVED in self.standing

    @property
    def is_deprecated(self) -> bool:
        return Standing.DEPRECATED in self.standing

    @property
    def plain_defaults(self) -> list[tuple[str, Statement]]:
        """Its defaults, if they always hold and are not empty."""
        defaults = self.facts.defaults
        if any(default.condition for default, _ in defaults):
            return []
        return [(default.written, statement) for default, statement in defaults if value_of(default.written)]

    @property
    def closed_list(self) -> tuple[Choices, Statement] | None:
        choices = self.facts.choices
        return choices if choices and choices[0].firmness > Firmness.LOOSE else None

    @cached_property
    def _words(self) -> str:
        return "".join(statement.words for statement in self.statements)

    def has(self, value: str) -> bool:
        """Whether the value stands anywhere in it, as a fact or not."""
        return padded(words(value)) in self._words

    def cite(self) -> Evidence:
        """Its first entry as evidence, or the opening of a long one."""
        head, quote = self.head, ""
        for statement in self.entries.get(head.passage, [head]):
            quote = f"{quote} {statement.text}".strip()
            if len(quote) > OPENING:
                break
        is_a_table_row = all(s.is_cell or s.is_head for s in self.entries.get(head.passage, ()))
        return self.origin.cite(head.line, quote, head.cite().whole if is_a_table_row else ())
