"""The rules for a subject that is still there. To add one: a function, a line here, and a table of tests."""

from collections.abc import Callable, Iterator

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge.drafts import Draft
from pipeline.judge.rules import conflicts, departures, facts, mismatch, quantities, usage

Rule = Callable[[Claim, Lookup, Diff], Iterator[Draft]]

ROW_RULES: tuple[Rule, ...] = (
    conflicts.facts_conflict,
    conflicts.defined_but_removed,
    departures.left_one_source,
    mismatch.default_differs,
    mismatch.choices_differ,
    mismatch.alias_differs,
    quantities.quantity_differs,
    usage.short_form_differs,
    usage.value_missing,
    usage.switch_given_choices,
    facts.default_changed,
    facts.choices_changed,
    facts.aliases_changed,
    facts.became_alias,
    facts.deprecated,
)

# A lede or a note only names things, so only what befalls the name matters.
NOTE_RULES: tuple[Rule, ...] = (conflicts.defined_but_removed, facts.deprecated)

# A row falls with the command that it belongs to.
PARENT_RULES: tuple[Rule, ...] = (*NOTE_RULES, departures.left_one_source, facts.became_alias)
