"""The rules for a subject that is still there. To add one: a function, a line here, and a table of tests."""

from collections.abc import Callable, Iterator

from pipeline.judge.changes import Pair
from pipeline.judge.drafts import Draft
from pipeline.judge.evidence import Trace
from pipeline.judge.rules import conflicts, departures, facts, literals, mismatch, net

Rule = Callable[[Trace, list[Pair]], Iterator[Draft]]

ROW_RULES: tuple[Rule, ...] = (
    conflicts.facts_conflict,
    conflicts.defined_but_removed,
    departures.left_one_source,
    departures.known_departure,
    mismatch.default_differs,
    mismatch.choices_differ,
    mismatch.alias_differs,
    facts.default_changed,
    facts.choices_changed,
    facts.aliases_changed,
    facts.became_alias,
    facts.deprecated,
    literals.literal_gone,
    net.reworded,
)

# A lede or a note only names things, so only what befalls the name matters.
NOTE_RULES: tuple[Rule, ...] = (conflicts.defined_but_removed, facts.deprecated)

# A row falls with the command that it belongs to.
PARENT_RULES: tuple[Rule, ...] = (
    *NOTE_RULES,
    departures.left_one_source,
    departures.known_departure,
    facts.became_alias,
)
